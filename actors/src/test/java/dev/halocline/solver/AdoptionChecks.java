package dev.halocline.solver;

import static dev.halocline.ElementType.FLOAT64;

import dev.halocline.Boundary;
import dev.halocline.Domain;
import dev.halocline.Field;
import dev.halocline.Strided;
import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Face;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.testing.Points;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

final class AdoptionChecks {
    private static final int PITCH = 19;

    private AdoptionChecks() {}

    /** Three tiles of 4 cells and 2 ghosts share each row of one array, which starts off a 16-byte boundary. */
    static void tilesSideBySideInOneArrayAreLoadedAndExchanged(Setting setting, Path folder) {
        Path file = folder.resolve("tiles.npy");
        Points values = Points.random(7);
        try (Domain domain = setting.open(Grid.of(12, 4).periodic(Axis.X), 3, 1)) {
            Field plain = domain.field("plain", FLOAT64, Ghost.of(0));
            Field pool = domain.field("pool", FLOAT64, Ghost.of(8));
            AtomicLong array = new AtomicLong();
            domain.forEach(sub -> {
                values.write(sub, plain);
                array.set(sub.view(pool).address() + Double.BYTES);
            });
            domain.save(plain, file);

            Field u = domain.adopt(
                    "u", FLOAT64, Ghost.of(1), tile -> new Strided(array.get() + 6L * tile * Double.BYTES, PITCH, 0));
            domain.boundary(u, Boundary.antisymmetric(), Face.Y_LOW);
            domain.boundary(u, Boundary.constant(500), Face.Y_HIGH);
            domain.load(u, file);
            domain.run(domain.exchange(u));
            Points expected =
                    (x, y, z) -> y == 4 ? 500 : (y < 0 ? -1 : 1) * values.at(Math.floorMod(x, 12), Math.max(y, 0), z);
            domain.forEach(sub -> expected.assertHeld(sub, u, sub.view(u).box()));
        }
    }
}
