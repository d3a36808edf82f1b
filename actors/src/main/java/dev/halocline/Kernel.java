package dev.halocline;

/** A program's own GPU code, for {@link Subdomain#launch}. */
public interface Kernel {
    /** {@return its name in the PTX} */
    String name();
}
