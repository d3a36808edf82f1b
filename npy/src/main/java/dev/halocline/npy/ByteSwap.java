package dev.halocline.npy;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Turns cells from a file's byte order into the native one, or back: the step is the same both ways. */
final class ByteSwap {
    private ByteSwap() {}

    static void inPlace(NpyType type, MemorySegment cells) {
        if (type.order().equals(ByteOrder.nativeOrder())) {
            return;
        }
        int numberBytes = type.kind() == NpyType.Kind.COMPLEX ? type.bytes() / 2 : type.bytes();
        ValueLayout word = switch (numberBytes) {
            case Short.BYTES -> JAVA_SHORT_UNALIGNED;
            case Integer.BYTES -> JAVA_INT_UNALIGNED;
            default -> JAVA_LONG_UNALIGNED;
        };
        MemorySegment.copy(cells, word.withOrder(type.order()), 0, cells, word, 0, cells.byteSize() / word.byteSize());
        if (numberBytes > Long.BYTES) {
            exchangePairsOfLongs(cells);
        }
    }

    private static void exchangePairsOfLongs(MemorySegment cells) {
        for (long at = 0; at < cells.byteSize(); at += 2 * Long.BYTES) {
            long first = cells.get(JAVA_LONG_UNALIGNED, at);
            cells.set(JAVA_LONG_UNALIGNED, at, cells.get(JAVA_LONG_UNALIGNED, at + Long.BYTES));
            cells.set(JAVA_LONG_UNALIGNED, at + Long.BYTES, first);
        }
    }
}
