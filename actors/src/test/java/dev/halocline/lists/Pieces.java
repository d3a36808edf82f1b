package dev.halocline.lists;

import dev.halocline.ElementArray;
import dev.halocline.Elements;
import dev.halocline.Subdomain;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Reads a subdomain's piece of an array, ghosts included, on any device. */
final class Pieces {
    private Pieces() {}

    static int rowBytes(ElementArray array) {
        return array.type().bytes() * array.components();
    }

    static byte[] bytes(Subdomain sub, Elements elements, ElementArray array) {
        byte[] bytes = new byte[(elements.count(sub) + elements.ghosts(sub)) * rowBytes(array)];
        sub.read(array, MemorySegment.ofArray(bytes));
        return bytes;
    }

    static double[] doubles(Subdomain sub, Elements elements, ElementArray array) {
        return MemorySegment.ofArray(bytes(sub, elements, array)).toArray(ValueLayout.JAVA_DOUBLE_UNALIGNED);
    }

    static int[] ints(Subdomain sub, Elements elements, ElementArray array) {
        return MemorySegment.ofArray(bytes(sub, elements, array)).toArray(ValueLayout.JAVA_INT_UNALIGNED);
    }
}
