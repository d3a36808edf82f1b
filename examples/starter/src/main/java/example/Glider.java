package example;

import dev.halocline.Combine;
import dev.halocline.DeviceKind;
import dev.halocline.Domain;
import dev.halocline.ElementType;
import dev.halocline.Field;
import dev.halocline.Reduction;
import dev.halocline.Subdomain;
import dev.halocline.View;
import dev.halocline.mesh.Box;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;

/** The Game of Life on a torus: a glider crosses from subdomain to subdomain until it is back where it began. */
public final class Glider {
    private static final int[][] CELLS = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};

    private Glider() {}

    public static void main(String[] arguments) {
        try (Domain domain =
                Domain.of(Grid.of(32, 32).periodic()).only(DeviceKind.CPU).open()) {
            Field now = domain.field("now", ElementType.INT32, Ghost.of(1));
            Field next = domain.field("next", ElementType.INT32, Ghost.of(1));
            Reduction atHome = domain.reduction(Combine.SUM);
            domain.forEach(sub -> {
                for (int[] cell : CELLS) {
                    if (sub.box().contains(cell[0], cell[1], 0)) {
                        sub.view(now).setInt(cell[0], cell[1], 0, 1);
                    }
                }
            });
            long steps = domain.repeatUntil(
                    _ -> atHome.value() == CELLS.length,
                    1000,
                    domain.step()
                            .exchange(domain.exchange(now))
                            .compute(sub -> live(sub.box(), sub.view(now), sub.view(next)))
                            .swap(now, next)
                            .compute(sub -> countAtHome(sub, now, atHome))
                            .reduce(atHome));
            if (domain.rank() == 0) {
                System.out.printf("Home after %d steps, on %d rank(s).%n", steps, domain.ranks());
            }
        }
    }

    private static void live(Box box, View now, View next) {
        for (int y = box.y0(); y < box.y1(); y++) {
            for (int x = box.x0(); x < box.x1(); x++) {
                int block = 0;
                for (int i = 0; i < 9; i++) {
                    block += now.getInt(x + i % 3 - 1, y + i / 3 - 1, 0);
                }
                next.setInt(x, y, 0, block == 3 || (block == 4 && now.getInt(x, y, 0) == 1) ? 1 : 0);
            }
        }
    }

    private static void countAtHome(Subdomain sub, Field now, Reduction atHome) {
        for (int[] cell : CELLS) {
            if (sub.box().contains(cell[0], cell[1], 0)) {
                sub.contribute(atHome, sub.view(now).getInt(cell[0], cell[1], 0));
            }
        }
    }
}
