package dev.halocline.examples;

import dev.halocline.mesh.Box;

/** Loops over boxes, for code in which clarity matters more than the last of the speed. */
final class Cells {
    interface Action {
        void at(int x, int y, int z);
    }

    private Cells() {}

    static void forEach(Box box, Action action) {
        for (int z = box.z0(); z < box.z1(); z++) {
            for (int y = box.y0(); y < box.y1(); y++) {
                for (int x = box.x0(); x < box.x1(); x++) {
                    action.at(x, y, z);
                }
            }
        }
    }
}
