package dev.halocline.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halocline.mesh.RefusedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;

/** A file that a job will write. It is checked before the work, and appears whole or not at all. */
public record OutputFile(Path path) {
    /**
     * Refuses a place that cannot be written.
     *
     * @param setting how the user named it
     * @param input a file of the user's that it must not replace
     */
    public static OutputFile check(String setting, Path typed, Optional<Path> input) {
        try {
            boolean exists = Files.exists(typed);
            if (exists && !Files.isRegularFile(typed)) {
                throw new RefusedException(setting + " is a folder or a device. Name a file.");
            }
            input.ifPresent(file -> requireApart(setting, typed, file));
            OutputFile file = new OutputFile(exists ? typed.toRealPath() : typed.toAbsolutePath());
            Path folder = file.path.getParent();
            if (folder == null || !Files.isDirectory(folder)) {
                throw new RefusedException("%s is in the folder %s, which does not exist. Create it, or use another."
                        .formatted(setting, folder));
            }
            Files.delete(Files.createFile(file.draft()));
            return file;
        } catch (IOException e) {
            throw new RefusedException(
                    "%s cannot be written (%s). Use a folder that you may write to.".formatted(setting, IoCause.of(e)),
                    e);
        }
    }

    /** Refuses an output that is one of the user's inputs under any name. */
    public static void requireApart(String setting, Path output, Path input) {
        try {
            if (Files.exists(output) && Files.isSameFile(output, input)) {
                throw new RefusedException(setting + " would replace the input file. Use another name.");
            }
        } catch (IOException e) {
            throw new RefusedException("%s cannot be told from %s (%s).".formatted(setting, input, IoCause.of(e)), e);
        }
    }

    /** A new name beside the file, for what is to take its place. */
    public Path draft() {
        return path.resolveSibling(".halocline-" + UUID.randomUUID());
    }

    public void write(String text) {
        write(text.getBytes(UTF_8));
    }

    public void write(byte[] bytes) {
        Path draft = draft();
        try {
            try {
                replaceWith(Files.write(draft, bytes));
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public void replaceWith(Path draft) {
        try {
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private UncheckedIOException failure(IOException cause) {
        return new UncheckedIOException("Could not write %s (%s).".formatted(path, IoCause.of(cause)), cause);
    }
}
