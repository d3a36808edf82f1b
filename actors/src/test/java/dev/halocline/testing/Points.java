package dev.halocline.testing;

import dev.halocline.Field;
import dev.halocline.Subdomain;
import dev.halocline.View;
import dev.halocline.mesh.Box;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SplittableRandom;

/** Writes and reads a field of numbers, ghosts included, as a function of the grid's coordinates, on any device. */
public interface Points {
    double at(int x, int y, int z);

    interface Visitor {
        void at(int x, int y, int z);
    }

    static void visit(Box box, Visitor visitor) {
        for (int z = box.z0(); z < box.z1(); z++) {
            for (int y = box.y0(); y < box.y1(); y++) {
                for (int x = box.x0(); x < box.x1(); x++) {
                    visitor.at(x, y, z);
                }
            }
        }
    }

    /** These values on the points that the subdomain owns, and one other on its ghosts. */
    default void write(Subdomain sub, Field field, double ghosts) {
        Box own = sub.box(field);
        Points all = (x, y, z) -> own.contains(x, y, z) ? at(x, y, z) : ghosts;
        all.write(sub, field);
    }

    default void write(Subdomain sub, Field field) {
        View view = sub.view(field);
        ByteBuffer bytes = ByteBuffer.allocate((int) view.bytes()).order(ByteOrder.nativeOrder());
        visit(view.box(), (x, y, z) -> {
            int place = (int) view.index(x, y, z) * field.type().bytes();
            var _ = switch (field.type().toString()) {
                case "float64" -> bytes.putDouble(place, at(x, y, z));
                case "float32" -> bytes.putFloat(place, (float) at(x, y, z));
                case "int64" -> bytes.putLong(place, (long) at(x, y, z));
                default -> bytes.putInt(place, (int) at(x, y, z));
            };
        });
        sub.write(field, MemorySegment.ofBuffer(bytes));
    }

    static Points read(Subdomain sub, Field field) {
        View view = sub.view(field);
        ByteBuffer bytes = ByteBuffer.allocate((int) view.bytes()).order(ByteOrder.nativeOrder());
        sub.read(field, MemorySegment.ofBuffer(bytes));
        return (x, y, z) -> {
            int place = (int) view.index(x, y, z) * field.type().bytes();
            return switch (field.type().toString()) {
                case "float64" -> bytes.getDouble(place);
                case "float32" -> bytes.getFloat(place);
                case "int64" -> (double) bytes.getLong(place);
                default -> bytes.getInt(place);
            };
        };
    }

    /** Throws unless the field has these values in the box. */
    default void assertHeld(Subdomain sub, Field field, Box box) {
        Points held = read(sub, field);
        visit(box, (x, y, z) -> {
            if (held.at(x, y, z) != at(x, y, z)) {
                throw new AssertionError("%s holds %s at (%d, %d, %d), and not %s, in the owner of %s"
                        .formatted(field.name(), held.at(x, y, z), x, y, z, at(x, y, z), sub.box()));
            }
        });
    }

    /** Whole numbers from -99 to 99, the same for the same seed. */
    static Points random(long seed) {
        return (x, y, z) -> new SplittableRandom(((seed * 1009 + z) * 1009 + y) * 1009 + x).nextInt(-99, 100);
    }
}
