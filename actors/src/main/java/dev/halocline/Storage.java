package dev.halocline;

/** Memory of which each subdomain has its own piece: a {@link Field}, an {@link ElementArray}, or {@link Domain#scratch scratch}. */
public interface Storage {}
