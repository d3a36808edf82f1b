package dev.halocline.testing;

import dev.halocline.Field;
import dev.halocline.Subdomain;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.Stencil;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Writes and checks a field in which each byte is a hash of its cell's place in the grid and of a version. Ghosts start
 * out with a hash of their own subdomain and place, so one that was filled by mistake shows too. It works on any device.
 */
public record Oracle(Grid grid, Stencil stencil) {
    public void fill(Subdomain sub, Field field, long version) {
        sub.write(field, MemorySegment.ofArray(expected(sub, field, version, false)));
    }

    /** Throws unless the field is as {@link #fill} and then an exchange leave it. */
    public void assertExchanged(Subdomain sub, Field field, long version) {
        compare(sub, field, expected(sub, field, version, true));
    }

    /** Throws unless the field is as {@link #fill} left it. */
    public void assertNotExchanged(Subdomain sub, Field field, long version) {
        compare(sub, field, expected(sub, field, version, false));
    }

    private byte[] expected(Subdomain sub, Field field, long version, boolean exchanged) {
        Box own = sub.box();
        Box stored = stored(sub, field);
        Extent size = grid.size();
        byte[] bytes = new byte[Math.toIntExact(stored.cells() * field.type().bytes())];
        int next = 0;
        for (int z = stored.z0(); z < stored.z1(); z++) {
            for (int y = stored.y0(); y < stored.y1(); y++) {
                for (int x = stored.x0(); x < stored.x1(); x++) {
                    int crossed = outside(x, own.x0(), own.x1())
                            + outside(y, own.y0(), own.y1())
                            + outside(z, own.z0(), own.z1());
                    boolean exists = exists(Axis.X, x) && exists(Axis.Y, y) && exists(Axis.Z, z);
                    boolean filled = crossed == 0 || (exchanged && exists && (crossed == 1 || stencil == Stencil.BOX));
                    long cell = ((long) Math.floorMod(z, size.z()) * size.y() + Math.floorMod(y, size.y())) * size.x()
                            + Math.floorMod(x, size.x());
                    long key = filled ? cell : ~(((long) sub.index() << 24) + next);
                    for (int b = 0; b < field.type().bytes(); b++) {
                        bytes[next++] = (byte) mix(mix(mix(version) + key) + b);
                    }
                }
            }
        }
        return bytes;
    }

    private boolean exists(Axis axis, int at) {
        return grid.isPeriodic(axis) || outside(at, 0, grid.size().on(axis)) == 0;
    }

    private static int outside(int at, int from, int to) {
        return at < from || at >= to ? 1 : 0;
    }

    private static long mix(long value) {
        long product = (value + 1) * 0x9E3779B97F4A7C15L;
        return product ^ (product >>> 29) ^ (product >>> 47);
    }

    /** The subdomain's cells and ghosts. */
    public static Box stored(Subdomain sub, Field field) {
        Box own = sub.box();
        Extent low = field.ghost().low();
        Extent high = field.ghost().high();
        return new Box(
                own.x0() - low.x(),
                own.y0() - low.y(),
                own.z0() - low.z(),
                own.x1() + high.x(),
                own.y1() + high.y(),
                own.z1() + high.z());
    }

    private static void compare(Subdomain sub, Field field, byte[] expected) {
        byte[] actual = new byte[expected.length];
        sub.read(field, MemorySegment.ofArray(actual));
        int wrong = Arrays.mismatch(actual, expected);
        if (wrong >= 0) {
            Box stored = stored(sub, field);
            Extent size = stored.size();
            int cell = wrong / field.type().bytes();
            throw new AssertionError("Byte %d of the cell (%d, %d, %d) of %s is %d and not %d, in the owner of %s"
                    .formatted(
                            wrong % field.type().bytes(),
                            stored.x0() + cell % size.x(),
                            stored.y0() + cell / size.x() % size.y(),
                            stored.z0() + cell / size.x() / size.y(),
                            field.name(),
                            actual[wrong],
                            expected[wrong],
                            sub.box()));
        }
    }
}
