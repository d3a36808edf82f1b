package dev.halocline.cli.run;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.halocline.Field;
import dev.halocline.Subdomain;
import dev.halocline.View;
import dev.halocline.cli.run.Findings.WrongCell;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Stencil;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checker for the CPU. It works out each ghost's owner from coordinates alone, and shares nothing with the plan. */
final class LoopChecker implements Checker {

    private static final long[] RAMP = LongStream.range(0, 512).toArray();
    private static final int SHORT_ROW = 8;

    /** One subdomain's findings so far. */
    private static final class Tally {
        long filled;
        long untouched;
        long wrong;

        @Nullable
        WrongCell first;

        void add(WrongCell cell) {
            if (wrong++ == 0) {
                first = cell;
            }
        }
    }

    private final List<Field> fields;
    private final Values values;
    private final Stencil stencil;
    private final boolean wide;
    private final long perRow;
    private final long perPlane;
    private final Tally[] tallies;

    LoopChecker(List<Field> fields, Values values, Stencil stencil, int subdomains) {
        this.fields = fields;
        this.values = values;
        this.stencil = stencil;
        wide = fields.getFirst().type().bytes() == Long.BYTES;
        perRow = values.perRow();
        perPlane = values.perPlane();
        tallies = Stream.generate(Tally::new).limit(subdomains).toArray(Tally[]::new);
    }

    @Override
    public void mark(Subdomain subdomain) {
        for (int field = 0; field < fields.size(); field++) {
            View view = subdomain.view(fields.get(field));
            fill(view, view.box(), values.untouched(field, subdomain), 0);
        }
    }

    @Override
    public void write(Subdomain subdomain) {
        for (int field = 0; field < fields.size(); field++) {
            fill(subdomain.view(fields.get(field)), subdomain.box(), values.origin(field, subdomain.step()), 1);
        }
    }

    /** With a slope of 0, every cell gets {@code origin} itself. */
    private void fill(View view, Box box, long origin, long slope) {
        MemorySegment cells = view.segment();
        long corner = view.index(box.x0(), box.y0(), box.z0());
        long first = origin + slope * place(box.x0(), box.y0(), box.z0());
        Extent size = box.size();
        for (int z = 0; z < size.z(); z++) {
            for (int y = 0; y < size.y(); y++) {
                fillRow(
                        cells,
                        corner + y * view.strideY() + z * view.strideZ(),
                        size.x(),
                        first + slope * place(0, y, z),
                        slope);
            }
        }
    }

    private long place(int x, int y, int z) {
        return x + y * perRow + z * perPlane;
    }

    /** Adding a table's entry, unlike counting, lets the JIT use vectors. */
    private void fillRow(MemorySegment cells, long start, int length, long first, long slope) {
        for (int done = 0; done < length; done += RAMP.length) {
            long at = start + done;
            long base = first + slope * done;
            long mask = -slope;
            int count = Math.min(RAMP.length, length - done);
            if (wide) {
                for (int i = 0; i < count; i++) {
                    cells.setAtIndex(JAVA_LONG_UNALIGNED, at + i, base + (RAMP[i] & mask));
                }
            } else {
                for (int i = 0; i < count; i++) {
                    cells.setAtIndex(JAVA_INT_UNALIGNED, at + i, (int) (base + (i & mask)));
                }
            }
        }
    }

    /** Ranks do not wait for each other, so a check that is slow or uneven would show in the next exchange's time. */
    @Override
    public void check(Subdomain subdomain) {
        View[] views = new View[fields.size()];
        Arrays.setAll(views, field -> subdomain.view(fields.get(field)));
        Box own = subdomain.box();
        Box stored = views[0].box();
        List<Run> alongX = Run.along(Axis.X, stored, own, values.grid());
        List<Run> alongY = Run.along(Axis.Y, stored, own, values.grid());
        for (Run z : Run.along(Axis.Z, stored, own, values.grid())) {
            for (Run y : alongY) {
                for (Run x : alongX) {
                    checkBox(subdomain, views, x, y, z);
                }
            }
        }
    }

    private void checkBox(Subdomain subdomain, View[] views, Run x, Run y, Run z) {
        int crossings = x.crossings() + y.crossings() + z.crossings();
        if (crossings == 0) {
            return;
        }
        Tally tally = tallies[subdomain.index()];
        Box box = new Box(x.start(), y.start(), z.start(), x.end(), y.end(), z.end());
        boolean filled = x.hasOwner() && y.hasOwner() && z.hasOwner() && (stencil == Stencil.BOX || crossings == 1);
        for (int field = 0; field < views.length; field++) {
            if (filled) {
                tally.filled += box.cells();
                long first = values.origin(field, subdomain.step()) + place(x.owner(), y.owner(), z.owner());
                compare(subdomain, field, views[field], box, first, 1);
            } else {
                tally.untouched += box.cells();
                compare(subdomain, field, views[field], box, values.untouched(field, subdomain), 0);
            }
        }
    }

    /** The box's first cell must hold {@code first}. */
    private void compare(Subdomain subdomain, int field, View view, Box box, long first, long slope) {
        MemorySegment cells = view.segment();
        long corner = view.index(box.x0(), box.y0(), box.z0());
        long mask = wide ? -1 : 0xFFFF_FFFFL;
        Extent size = box.size();
        // An x face is walked by columns, whose cache misses overlap.
        boolean byColumns = size.x() < SHORT_ROW && size.y() > size.x();
        int length = byColumns ? size.y() : size.x();
        long stride = byColumns ? view.strideY() : 1;
        long rise = slope * (byColumns ? perRow : 1);
        for (int z = 0; z < size.z(); z++) {
            for (int line = 0; line < (byColumns ? size.x() : size.y()); line++) {
                int x = byColumns ? line : 0;
                int y = byColumns ? 0 : line;
                long start = corner + x + y * view.strideY() + z * view.strideZ();
                long expected = first + slope * place(x, y, z);
                if ((differences(cells, start, stride, length, expected, rise) & mask) == 0) {
                    continue;
                }
                for (int i = 0; i < length; i++, expected += rise) {
                    long found = read(cells, start + i * stride);
                    if (((found ^ expected) & mask) != 0) {
                        tallies[subdomain.index()].add(new WrongCell(
                                subdomain.step(),
                                subdomain.index(),
                                field,
                                box.x0() + (byColumns ? x : i),
                                box.y0() + (byColumns ? i : y),
                                box.z0() + z,
                                found & mask,
                                expected & mask));
                    }
                }
            }
        }
    }

    /** The bits that are wrong in any cell of a line. */
    private long differences(MemorySegment cells, long start, long stride, int length, long first, long rise) {
        long bits = 0;
        long at = start;
        long expected = first;
        for (int i = 0; i < length; i++, at += stride, expected += rise) {
            bits |= read(cells, at) ^ expected;
        }
        return bits;
    }

    private long read(MemorySegment cells, long at) {
        return wide ? cells.getAtIndex(JAVA_LONG_UNALIGNED, at) : cells.getAtIndex(JAVA_INT_UNALIGNED, at);
    }

    @Override
    public Findings collect(Subdomain subdomain) {
        Tally tally = tallies[subdomain.index()];
        tallies[subdomain.index()] = new Tally();
        return new Findings(tally.filled, tally.untouched, tally.wrong, Optional.ofNullable(tally.first));
    }

    @Override
    public void await(Subdomain subdomain) {}
}
