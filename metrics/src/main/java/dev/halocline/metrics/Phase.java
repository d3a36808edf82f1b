package dev.halocline.metrics;

import java.util.Locale;

/** A part of an exchange. Each gives at most one sample per subdomain per exchange. */
public enum Phase {
    PACK,
    TO_HOST,
    SEND,
    WAIT,
    TO_DEVICE,
    UNPACK,
    LOCAL_COPY;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
