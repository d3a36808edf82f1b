package dev.halocline.config;

/** The type of a measured field's values. */
public enum ValueType {
    F64,
    F32,
    I64,
    I32;

    @Override
    public String toString() {
        return Words.of(this);
    }
}
