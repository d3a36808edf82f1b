package dev.halocline;

/** Memory of which each subdomain has its own piece: a {@link Field}, or {@link Domain#scratch scratch}. */
public interface Storage {}
