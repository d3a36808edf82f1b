package dev.halocline.testing;

import static java.util.stream.Collectors.joining;

import dev.halocline.Field;
import dev.halocline.Subdomain;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Grid;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Fields of type int32 that are small enough to be compared as text, on any device. */
public final class Numbered {
    /** What ghosts hold until something fills them. In text it is a dot. */
    private static final int UNFILLED = -1;

    private Numbered() {}

    /** Numbers the grid's cells from {@code first}, along x first. */
    public static void fill(Subdomain sub, Field field, Grid grid, int first) {
        Box stored = Oracle.stored(sub, field);
        int[] cells = new int[(int) stored.cells()];
        int next = 0;
        for (int z = stored.z0(); z < stored.z1(); z++) {
            for (int y = stored.y0(); y < stored.y1(); y++) {
                for (int x = stored.x0(); x < stored.x1(); x++) {
                    int number = first + (z * grid.size().y() + y) * grid.size().x() + x;
                    cells[next++] = sub.box().contains(x, y, z) ? number : UNFILLED;
                }
            }
        }
        sub.write(field, MemorySegment.ofArray(cells));
    }

    /** The cells and ghosts, with a slash between rows. */
    public static String text(Subdomain sub, Field field) {
        Box stored = Oracle.stored(sub, field);
        int[] cells = new int[(int) stored.cells()];
        sub.read(field, MemorySegment.ofArray(cells));
        int width = stored.size().x();
        return IntStream.range(0, cells.length / width)
                .mapToObj(row -> Arrays.stream(cells, row * width, (row + 1) * width)
                        .mapToObj(cell -> cell == UNFILLED ? "." : Integer.toString(cell))
                        .collect(joining(" ")))
                .collect(joining(" / "));
    }
}
