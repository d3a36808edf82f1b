package dev.halocline.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.io.IOException;
import java.io.InputStream;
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
