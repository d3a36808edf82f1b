package dev.halocline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** One command line, run in this JVM. */
record Invocation(int status, String out, String err) {
    /** {@code words} are split at spaces, and each of {@code more} is one argument. */
    static Invocation of(String words, Object... more) {
        String[] arguments = Stream.concat(
                        Arrays.stream(words.split(" ", -1)).filter(word -> !word.isEmpty()),
                        Arrays.stream(more).map(String::valueOf))
                .toArray(String[]::new);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Halocline.execute(new PrintWriter(out), new PrintWriter(err), arguments);
        return new Invocation(status, out.toString(), err.toString());
    }

    static JsonNode json(Path file) {
        try {
            return new JsonMapper().readTree(file.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Invocation assertSucceeded() {
        assertThat(err).isEmpty();
        assertThat(status).isZero();
        return this;
    }

    /** Status 2, one line, and nothing else. */
    void assertRefused(String... mentions) {
        assertThat(err).startsWith("halocline: ").hasLineCount(1).contains(mentions);
        assertThat(out).isEmpty();
        assertThat(status).isEqualTo(2);
    }
}
