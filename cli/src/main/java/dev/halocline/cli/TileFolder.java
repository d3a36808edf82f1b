package dev.halocline.cli;

import dev.halocline.mesh.Extent;
import dev.halocline.mesh.RefusedException;
import dev.halocline.metrics.IoCause;
import dev.halocline.transport.probe.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The output folder of {@code exchange}. Files are written to a hidden folder in it, and moved out once all exist. */
final class TileFolder implements AutoCloseable {
    private static final String TILES = "sub_*_*_*.npy";

    private final Path folder;
    private final Path drafts;

    /** The folders that were made for this output, innermost first. */
    private final List<Path> made = new ArrayList<>();

    TileFolder(Path folder) {
        this.folder = folder;
        drafts = folder.resolve(".halocline-" + UUID.randomUUID());
    }

    static String name(Extent position) {
        return "sub_%s_%s_%s.npy".formatted(position.x(), position.y(), position.z());
    }

    /** Makes the folder if need be, or refuses. {@code names} are the files to come, and none may replace the input. */
    TileFolder open(Set<String> names, Path input) {
        for (Path missing = folder.toAbsolutePath();
                missing != null && Files.notExists(missing);
                missing = missing.getParent()) {
            made.add(missing);
        }
        try {
            Files.createDirectories(folder);
            for (Path tile : list(folder)) {
                if (names.contains(tile.getFileName().toString())
                        && (Files.isDirectory(tile) || (Files.exists(tile) && Files.isSameFile(tile, input)))) {
                    throw new RefusedException(
                            "--out %s would replace %s, which is a folder or the input. Use another folder."
                                    .formatted(folder, tile));
                }
            }
            Files.createDirectory(drafts);
            return this;
        } catch (IOException e) {
            throw new RefusedException(
                    "--out %s cannot be written (%s). Name a folder that you may write to."
                            .formatted(folder, IoCause.of(e)),
                    e);
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        List<Path> tiles = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, TILES)) {
            entries.forEach(tiles::add);
        }
        return tiles;
    }

    /** Where to write a subdomain. Any thread may. */
    Path draft(Extent position) {
        return drafts.resolve(name(position));
    }

    /** Moves the files into place, and returns how many like them are in the folder and not among {@code names}. */
    long publish(Set<String> names) {
        try {
            for (Path draft : list(drafts)) {
                Files.move(draft, folder.resolve(draft.getFileName()), StandardCopyOption.ATOMIC_MOVE);
            }
            made.clear();
            return list(folder).stream()
                    .filter(tile -> !names.contains(tile.getFileName().toString()))
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Could not move the files into %s (%s).".formatted(folder, IoCause.of(e)), e);
        }
    }

    /** Removes what was not published, and the folders that were made for it. */
    @Override
    public void close() {
        try {
            if (Files.isDirectory(drafts)) {
                Folders.delete(drafts);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Could not remove %s (%s).".formatted(drafts, IoCause.of(e)), e);
        }
        // This deletes only a folder that is empty: another rank or program may have come to use it.
        made.forEach(empty -> empty.toFile().delete());
    }
}
