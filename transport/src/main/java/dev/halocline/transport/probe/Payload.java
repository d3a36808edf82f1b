package dev.halocline.transport.probe;

import dev.halocline.transport.TransportException;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Bytes that depend on the sender and the round, so that a stale, shifted or misdirected message is noticed. */
final class Payload {
    private Payload() {}

    static MemorySegment of(int sender, int round, long bytes) {
        byte[] content = new byte[Math.toIntExact(bytes)];
        new SplittableRandom((long) sender << 32 | round).nextBytes(content);
        return MemorySegment.ofArray(content);
    }

    /** Throws at the first byte that differs. */
    static void require(MemorySegment expected, MemorySegment received) {
        long wrong = expected.mismatch(received);
        if (wrong >= 0) {
            throw new TransportException("wrong bytes, from byte %d of %d".formatted(wrong, expected.byteSize()));
        }
    }
}
