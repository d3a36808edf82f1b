package dev.halocline.gpu.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Checked-in PTX, named without its extension, among the resources of a class's package. */
public final class Ptx {
    private Ptx() {}

    public static String text(Class<?> beside, String name) {
        return new String(resource(beside, name + ".ptx"), UTF_8);
    }

    /** Fails unless the PTX was compiled from the .cu file and its headers as they now are. */
    public static void assertCurrent(Class<?> beside, String name) throws NoSuchAlgorithmException {
        MessageDigest sources = MessageDigest.getInstance("SHA-256");
        byte[] source = resource(beside, name + ".cu");
        sources.update(source);
        Pattern.compile("^#include \"(.*)\"$", Pattern.MULTILINE)
                .matcher(new String(source, UTF_8))
                .results()
                .forEach(header -> sources.update(resource(beside, header.group(1))));
        byte[] digest = sources.digest();
        assertThat(text(beside, name).lines().findFirst())
                .as("the first line of %s.ptx; scripts/build-ptx renews it", name)
                .contains("// source sha256 " + HexFormat.of().formatHex(digest));
    }

    private static byte[] resource(Class<?> beside, String file) {
        try (InputStream in = beside.getResourceAsStream(file)) {
            assertThat(in).as("%s beside %s", file, beside.getName()).isNotNull();
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
