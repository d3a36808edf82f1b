package dev.halocline.benchmark;

import java.util.Arrays;

/** Times variants in turn, so that a machine's changing speed falls on all alike. */
final class Turns {
    private static final int ROUNDS_FOR_THE_JIT = 2;
    private static final int ROUNDS = 9;

    private Turns() {}

    /** The median seconds of each variant. */
    static double[] medians(Runnable... variants) {
        double[][] seconds = new double[variants.length][ROUNDS];
        for (int round = -ROUNDS_FOR_THE_JIT; round < ROUNDS; round++) {
            for (int variant = 0; variant < variants.length; variant++) {
                long began = System.nanoTime();
                variants[variant].run();
                seconds[variant][Math.max(0, round)] = (System.nanoTime() - began) / 1e9;
            }
        }
        return Arrays.stream(seconds)
                .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[ROUNDS / 2])
                .toArray();
    }
}
