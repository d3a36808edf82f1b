package dev.halocline.metrics.prometheus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One connection, which gets one answer. No call blocks. */
final class Scrape implements Closeable {
    private static final int LONGEST_REQUEST = 8192;
    private static final Pattern REQUEST_LINE = Pattern.compile("(\\S++) ([^\\s?]++)\\S*+ HTTP/1\\.[01]\r?\n");

    private final SelectionKey key;
    private final SocketChannel channel;
    private final long began = System.nanoTime();
    private final ByteBuffer request = ByteBuffer.allocate(LONGEST_REQUEST);
    private @Nullable ByteBuffer answer;

    Scrape(SelectionKey key) {
        this.key = key;
        channel = (SocketChannel) key.channel();
    }

    long began() {
        return began;
    }

    /** Reads and writes what it can, and says whether the connection is finished with. */
    boolean advance(Supplier<String> page) {
        try {
            if (answer == null) {
                int read = channel.read(request);
                answer = read > 0 ? answer(page) : null;
                if (answer == null) {
                    return read < 0;
                }
                key.interestOps(SelectionKey.OP_WRITE);
            }
            channel.write(answer);
            return !answer.hasRemaining();
        } catch (IOException _) {
            return true;
        }
    }

    /** Null until the request is whole. */
    private @Nullable ByteBuffer answer(Supplier<String> page) {
        String text = new String(request.array(), 0, request.position(), ISO_8859_1);
        if (!text.contains("\n\r\n") && !text.contains("\n\n")) {
            return request.hasRemaining() ? null : reply("431 Request Header Fields Too Large", "", false);
        }
        Matcher line = REQUEST_LINE.matcher(text);
        if (!line.lookingAt()) {
            return reply("400 Bad Request", "", false);
        }
        boolean head = line.group(1).equals("HEAD");
        if (!head && !line.group(1).equals("GET")) {
            return reply("405 Method Not Allowed", "", false);
        }
        return line.group(2).equals("/metrics")
                ? reply("200 OK", page.get(), head)
                : reply("404 Not Found", "Halocline serves /metrics.\n", head);
    }

    private static ByteBuffer reply(String status, String text, boolean headOnly) {
        byte[] body = text.getBytes(UTF_8);
        byte[] head = """
                HTTP/1.1 %s\r
                Content-Type: text/plain; version=0.0.4; charset=utf-8\r
                Content-Length: %s\r
                Allow: GET, HEAD\r
                Connection: close\r
                \r
                """.formatted(status, body.length).getBytes(ISO_8859_1);
        return ByteBuffer.allocate(head.length + body.length)
                .put(head)
                .put(body, 0, headOnly ? 0 : body.length)
                .flip();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
