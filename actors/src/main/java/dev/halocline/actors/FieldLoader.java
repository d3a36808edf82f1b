package dev.halocline.actors;

import dev.halocline.ElementType;
import dev.halocline.gpu.Device;
import dev.halocline.gpu.Memory;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.plan.Layout;
import dev.halocline.npy.NpyReader;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** Fills each subdomain's part of a field from one NumPy file. */
final class FieldLoader {
    /** For a GPU, whole planes pass through about this much host memory at a time. */
    private static final long SLAB_BYTES = 64 << 20;

    private final NpyReader array;
    private final DeclaredField field;
    private final Device device;

    FieldLoader(NpyReader array, DeclaredField field, Device device) {
        this.array = array;
        this.field = field;
        this.device = device;
    }

    /** Opens the file, or refuses one that does not fit the field. */
    static NpyReader open(Path file, DeclaredField field, Grid grid) {
        NpyReader array = NpyReader.open(file);
        try {
            requireFit(file, array, field, grid);
        } catch (RefusedException e) {
            array.close();
            throw e;
        }
        return array;
    }

    private static void requireFit(Path file, NpyReader array, DeclaredField field, Grid grid) {
        if (array.axes() != grid.axes() || !array.size().equals(grid.size())) {
            throw new RefusedException(
                    "%s holds a grid of %s, and the domain's is %s. Save an array of that size, with x as its last axis."
                            .formatted(file, array.size().toString(array.axes()), grid));
        }
        ElementType type = field.type();
        if (!type.toString().equals(array.type().toString())
                && !type.equals(ElementType.opaque(array.type().bytes()))) {
            throw new RefusedException(
                    "%s holds %s, and %s holds %s. Convert the array with astype, or change the field's type."
                            .formatted(file, array.type(), field, type));
        }
    }

    void load(SubdomainMemory subdomain) {
        Box box = subdomain.box();
        Memory memory = subdomain.of(field);
        Layout layout = field.shape().layout(box);
        if (memory.kind().hostCanRead()) {
            array.read(box, device.view(memory), layout.offsetOf(box), layout.rowStride(), layout.planeStride());
            return;
        }
        int planes = Math.clamp(SLAB_BYTES / layout.planeStride(), 1, box.size().z());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment host = arena.allocate(planes * layout.planeStride());
            for (int z = box.z0(); z < box.z1(); z += planes) {
                Box cells = new Box(box.x0(), box.y0(), z, box.x1(), box.y1(), Math.min(box.z1(), z + planes));
                long start = (z - layout.box().z0()) * layout.planeStride();
                Memory slab = memory.slice(start, cells.size().z() * layout.planeStride());
                MemorySegment copy = host.asSlice(0, slab.bytes());
                // The ghosts between the rows must come back as they were.
                subdomain.stream().download(slab, copy);
                array.read(cells, copy, layout.offsetOf(cells) - start, layout.rowStride(), layout.planeStride());
                subdomain.stream().upload(copy, slab);
            }
        }
    }
}
