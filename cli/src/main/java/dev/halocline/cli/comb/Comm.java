package dev.halocline.cli.comb;

import java.util.Locale;

/** Comb's ways to communicate, in the order of its tests. */
enum Comm {
    MOCK,
    MPI,
    MPI_PERSISTENT,
    GDSYNC,
    GPUMP,
    MP,
    UMR;

    boolean isVendorLibrary() {
        return this != MOCK && this != MPI && this != MPI_PERSISTENT;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
