package dev.halocline.testing;

import dev.halocline.mesh.Axis;
import dev.halocline.mesh.Extent;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import java.util.Map;

/** Geometries that halo exchanges tend to get wrong. The literals of more than one axis are from {@code numpy.pad}. */
@SuppressWarnings("ImmutableEnumChecker") // A geometry's list and map are unmodifiable here.
public enum HardGeometry {
    BOTH_NEIGHBOURS_ARE_THE_SAME(Geometry.of(Grid.of(8).periodic(), new Extent(2, 1, 1), Ghost.of(1))
            .showing(0, Map.of(0, "7 0 1 2 3 4", 1, "3 4 5 6 7 0"))),
    ITS_OWN_NEIGHBOUR(Geometry.of(Grid.of(4).periodic(), new Extent(1, 1, 1), Ghost.of(2))
            .showing(3, Map.of(0, "5 6 3 4 5 6 3 4"))),
    GHOST_WIDER_THAN_A_SUBDOMAIN(Geometry.of(Grid.of(6).periodic(), new Extent(3, 1, 1), Ghost.of(3))
            .showing(0, Map.of(0, "3 4 5 0 1 2 3 4", 1, "5 0 1 2 3 4 5 0", 2, "1 2 3 4 5 0 1 2"))),
    GHOST_WIDER_THAN_THE_GRID(Geometry.of(Grid.of(2).periodic(), new Extent(1, 1, 1), Ghost.of(3))
            .showing(1, Map.of(0, "2 1 2 1 2 1 2 1"))),
    ONE_CELL_THICK_ON_2X2(Geometry.of(Grid.of(3, 3).periodic(), new Extent(2, 2, 1), Ghost.of(1))
            .showing(
                    0,
                    Map.of(
                            0,
                            "8 6 7 8 / 2 0 1 2 / 5 3 4 5 / 8 6 7 8",
                            1,
                            "7 8 6 / 1 2 0 / 4 5 3 / 7 8 6",
                            2,
                            "5 3 4 5 / 8 6 7 8 / 2 0 1 2",
                            3,
                            "4 5 3 / 7 8 6 / 1 2 0"))),
    ONE_CELL_THICK_ON_2X3(Geometry.of(Grid.of(4, 3).periodic(), new Extent(2, 3, 1), Ghost.of(1))
            .showing(
                    0,
                    Map.of(
                            0,
                            "11 8 9 10 / 3 0 1 2 / 7 4 5 6",
                            3,
                            "1 2 3 0 / 5 6 7 4 / 9 10 11 8",
                            5,
                            "5 6 7 4 / 9 10 11 8 / 1 2 3 0"))),
    WALLS_ALL_ROUND(
            Geometry.of(Grid.of(24, 10), new Extent(4, 2, 1), Ghost.of(2))
                    .showing(
                            0,
                            Map.of(
                                    0,
                                    ". . . . . . . . . . / . . . . . . . . . . / . . 0 1 2 3 4 5 6 7 / . . 24 25 26 27 28 29 30 31 / . . 48 49 50 51 52 53 54 55 / . . 72 73 74 75 76 77 78 79 / . . 96 97 98 99 100 101 102 103 / . . 120 121 122 123 124 125 126 127 / . . 144 145 146 147 148 149 150 151"))),
    PERIODIC_IN_X_ONLY(
            Geometry.of(Grid.of(4, 2).periodic(Axis.X), new Extent(2, 2, 1), Ghost.of(4))
                    .showing(
                            0,
                            Map.of(
                                    3,
                                    ". . . . . . . . . . / . . . . . . . . . . / . . . . . . . . . . / 2 3 0 1 2 3 0 1 2 3 / 6 7 4 5 6 7 4 5 6 7 / . . . . . . . . . . / . . . . . . . . . . / . . . . . . . . . . / . . . . . . . . . ."))),
    PERIODIC_IN_Y_ONLY(Geometry.of(Grid.of(10, 9, 8).periodic(Axis.Y), new Extent(2, 2, 2), Ghost.of(4))),
    PERIODIC_IN_X_AND_Z(Geometry.of(Grid.of(10, 9, 8).periodic(Axis.X, Axis.Z), new Extent(2, 3, 2), Ghost.of(4))),
    GHOSTS_IN_Z_ONLY(Geometry.of(Grid.of(4, 4, 4).periodic(), new Extent(2, 2, 2), Ghost.of(0, 0, 1))
            .showing(0, Map.of(0, "48 49 / 52 53 / 0 1 / 4 5 / 16 17 / 20 21 / 32 33 / 36 37"))),
    NO_GHOSTS(Geometry.of(Grid.of(4, 4, 4).periodic(), new Extent(2, 2, 2), Ghost.of(0))
            .showing(0, Map.of(7, "42 43 / 46 47 / 58 59 / 62 63"))),
    A_SINGLE_PLANE(Geometry.of(Grid.of(16, 16, 1).periodic(), new Extent(2, 2, 1), Ghost.of(1))),
    UNEVEN_PARTS_AND_WIDTHS(Geometry.of(Grid.of(9, 10, 11).periodic(), new Extent(2, 3, 2), Ghost.of(1, 3, 2))),
    STAR_LEAVES_THE_CORNERS(Geometry.of(Grid.of(4, 4).periodic(), new Extent(2, 2, 1), Ghost.of(1))
            .star()
            .showing(0, Map.of(0, ". 12 13 . / 3 0 1 2 / 7 4 5 6 / . 8 9 ."))),
    GHOSTS_ON_ONE_SIDE(Geometry.of(Grid.of(8), new Extent(4, 1, 1), new Ghost(new Extent(3, 0, 0), new Extent(0, 0, 0)))
            .showing(0, Map.of(0, ". . . 0 1", 1, ". 0 1 2 3", 3, "3 4 5 6 7")));

    private final Geometry geometry;

    HardGeometry(Geometry geometry) {
        this.geometry = geometry;
    }

    public Geometry geometry() {
        return geometry;
    }
}
