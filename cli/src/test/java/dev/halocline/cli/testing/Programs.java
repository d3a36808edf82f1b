package dev.halocline.cli.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Programs that {@code scripts/test} installs, and that the host of a bundle may lack. */
public final class Programs {
    private Programs() {}

    /** Skips the test without the program, except under {@code scripts/test}, where its absence is a failure. */
    public static void require(String name) {
        assumeTrue(
                System.getenv("HALOCLINE_TEST_MAVEN") != null || find(name).isPresent(),
                "this needs " + name + ", which scripts/test installs");
    }

    /** The first program of this name on PATH. */
    public static Optional<Path> find(String name) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .map(entry -> Path.of(entry, name).toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst();
    }
}
