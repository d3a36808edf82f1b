import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Copies jars into the folder named first, without compression: xz does far better on the plain bytes. */
final class InflateJars {
    public static void main(String[] arguments) throws IOException {
        for (int i = 1; i < arguments.length; i++) {
            Path jar = Path.of(arguments[i]);
            inflate(jar, Path.of(arguments[0]).resolve(jar.getFileName()));
        }
    }

    private static void inflate(Path jar, Path copy) throws IOException {
        try (var in = new ZipFile(jar.toFile());
                var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (ZipEntry entry : Collections.list(in.entries())) {
                out.putNextEntry(new ZipEntry(entry));
                in.getInputStream(entry).transferTo(out);
            }
        }
    }
}
