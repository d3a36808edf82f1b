package dev.halocline.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The examples' kernels, compiled. */
final class Ptx {
    private Ptx() {}

    static String read(String name) {
        try (InputStream in = Objects.requireNonNull(Ptx.class.getResourceAsStream(name + ".ptx"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
