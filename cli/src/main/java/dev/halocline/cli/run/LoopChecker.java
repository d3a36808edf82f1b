package dev.halocline.cli.run;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.halocline.Field;
import dev.halocline.Subdomain;
import dev.halocline.View;
import dev.halocline.cli.run.Findings.WrongCell;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Stencil;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checker for the CPU. It works out each ghost's owner from coordinates alone, and shares nothing with the plan. */
final class LoopChecker implements Checker {
    private static final int BEYOND_THE_GRID = -1;

    /** One subdomain's findings so far. */
    private static final class Tally {
        long filled;
        long untouched;
        long wrong;

        @Nullable
        WrongCell first;
    }

    private final List<Field> fields;
    private final Values values;
    private final Stencil stencil;
    private final boolean wide;
    private final boolean[] periodic;
    private final Tally[] tallies;

    LoopChecker(List<Field> fields, Values values, Stencil stencil, int subdomains) {
        this.fields = fields;
        this.values = values;
        this.stencil = stencil;
        wide = fields.getFirst().type().bytes() == Long.BYTES;
        periodic = new boolean[] {
            values.grid().isPeriodic(Axis.X),
            values.grid().isPeriodic(Axis.Y),
            values.grid().isPeriodic(Axis.Z)
        };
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
        for (int z = box.z0(); z < box.z1(); z++) {
            for (int y = box.y0(); y < box.y1(); y++) {
                long first = origin + slope * (box.x0() + y * values.perRow() + z * values.perPlane());
                fillRow(view.segment(), view.index(box.x0(), y, z), box.x1() - box.x0(), first, slope);
            }
        }
    }

    private void fillRow(MemorySegment cells, long start, int length, long first, long slope) {
        long value = first;
        for (int i = 0; i < length; i++, value += slope) {
            if (wide) {
                cells.setAtIndex(JAVA_LONG, start + i, value);
            } else {
                cells.setAtIndex(JAVA_INT, start + i, (int) value);
            }
        }
    }

    @Override
    public void check(Subdomain subdomain) {
        Box own = subdomain.box();
        for (int field = 0; field < fields.size(); field++) {
            View view = subdomain.view(fields.get(field));
            Box stored = view.box();
            for (int z = stored.z0(); z < stored.z1(); z++) {
                for (int y = stored.y0(); y < stored.y1(); y++) {
                    if (own.contains(own.x0(), y, z)) {
                        checkRow(subdomain, field, view, stored.x0(), own.x0(), y, z);
                        checkRow(subdomain, field, view, own.x1(), stored.x1(), y, z);
                    } else {
                        checkRow(subdomain, field, view, stored.x0(), stored.x1(), y, z);
                    }
                }
            }
        }
    }

    private void checkRow(Subdomain subdomain, int field, View view, int fromX, int toX, int y, int z) {
        Box own = subdomain.box();
        Extent size = values.grid().size();
        Tally tally = tallies[subdomain.index()];
        int ownerY = inGrid(y, size.y(), periodic[1]);
        int ownerZ = inGrid(z, size.z(), periodic[2]);
        int rowCrosses = crosses(y, own.y0(), own.y1()) + crosses(z, own.z0(), own.z1());
        long rowOrigin = values.origin(field, subdomain.step()) + ownerY * values.perRow() + ownerZ * values.perPlane();
        long mask = wide ? -1 : 0xFFFF_FFFFL;
        for (int x = fromX; x < toX; x++) {
            int ownerX = inGrid(x, size.x(), periodic[0]);
            boolean filled = ownerX != BEYOND_THE_GRID
                    && ownerY != BEYOND_THE_GRID
                    && ownerZ != BEYOND_THE_GRID
                    && (stencil == Stencil.BOX || rowCrosses + crosses(x, own.x0(), own.x1()) == 1);
            long expected = mask & (filled ? rowOrigin + ownerX : values.untouched(field, subdomain));
            long index = view.index(x, y, z);
            long found = mask
                    & (wide
                            ? view.segment().getAtIndex(JAVA_LONG, index)
                            : view.segment().getAtIndex(JAVA_INT, index));
            tally.filled += filled ? 1 : 0;
            tally.untouched += filled ? 0 : 1;
            if (found != expected && tally.wrong++ == 0) {
                tally.first = new WrongCell(subdomain.step(), subdomain.index(), field, x, y, z, found, expected);
            }
        }
    }

    private static int inGrid(int coordinate, int cells, boolean wraps) {
        if (coordinate >= 0 && coordinate < cells) {
            return coordinate;
        }
        return wraps ? Math.floorMod(coordinate, cells) : BEYOND_THE_GRID;
    }

    private static int crosses(int coordinate, int from, int to) {
        return coordinate < from || coordinate >= to ? 1 : 0;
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
