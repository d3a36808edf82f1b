package dev.halocline.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;

/** Writes an array with the very bytes that {@code numpy.save} would. */
public final class NpyWriter {
    /** NumPy pads its header to a multiple of 64 bytes, which comes to 128 for every type and shape here. */
    private static final int HEADER_BYTES = 128;

    private static final int BUFFER_BYTES = 256 * 1024;

    private NpyWriter() {}

    /**
     * Creates or replaces a file, in C order and in the type's byte order. A failure may leave part of it behind.
     *
     * @param axes 1, 2 or 3
     * @param size the cells along each axis, with 1 on those that the array lacks
     * @param cells starts with the cells: dense, x fastest, in native byte order; it is only read
     * @throws UncheckedIOException naming the file, if it cannot be written
     */
    public static void write(Path file, NpyType type, int axes, Extent size, MemorySegment cells) {
        byte[] header = header(type, shape(axes, size));
        MemorySegment data = cells.asSlice(0, Math.multiplyExact(size.product(), type.bytes()));
        byte[] buffer = new byte[(int) Math.min(data.byteSize(), BUFFER_BYTES)];
        try (OutputStream out = new FileOutputStream(file.toFile())) {
            out.write(header);
            for (long done = 0; done < data.byteSize(); done += buffer.length) {
                int count = (int) Math.min(data.byteSize() - done, buffer.length);
                MemorySegment part = MemorySegment.ofArray(buffer).asSlice(0, count);
                ByteSwap.inPlace(type, part.copyFrom(data.asSlice(done, count)));
                out.write(buffer, 0, count);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write %s: %s".formatted(file, e.getMessage()), e);
        }
    }

    private static List<Integer> shape(int axes, Extent size) {
        if (axes < 1 || axes > 3 || Axis.ALL.stream().skip(axes).anyMatch(axis -> size.on(axis) != 1)) {
            throw new IllegalArgumentException("An array of %s cannot have %s axes.".formatted(size, axes));
        }
        return Axis.ALL.stream().limit(axes).map(size::on).toList().reversed();
    }

    private static byte[] header(NpyType type, List<Integer> shape) {
        String text =
                "{'descr': '%s', 'fortran_order': False, 'shape': %s, }".formatted(type.descr(), Header.tuple(shape));
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        header.put(HeaderText.MAGIC.getBytes(ISO_8859_1)).put((byte) 1).put((byte) 0);
        int textBytes = header.remaining() - Short.BYTES;
        header.putShort((short) textBytes);
        header.put((text + " ".repeat(textBytes - text.length() - 1) + "\n").getBytes(ISO_8859_1));
        return header.array();
    }
}
