package dev.halocline.actors;

import dev.halocline.Elements;
import java.util.Arrays;

/** A subdomain's exports in the order in which they were found, in arrays that serve again for the next ones. */
final class ExportList {
    private static final int[] NONE = {};

    /** The longest array that every JVM makes. */
    private static final int MOST = Integer.MAX_VALUE - 8;

    private int[] elements = NONE;
    private int[] destinations = NONE;
    private int[] images = NONE;
    private int size;

    void clear() {
        size = 0;
    }

    /** Clears it, and gives up its memory. */
    void release() {
        clear();
        resize(0);
    }

    /** @param image the periodic image that the destination was found in, which is 0 except for a particle's ghost */
    void add(int element, int destination, int image) {
        if (size == elements.length) {
            if (size == MOST) {
                throw Manifest.tooMany();
            }
            resize(Math.clamp(size + size / 2L, 64, MOST));
        }
        elements[size] = element;
        destinations[size] = destination;
        images[size++] = image;
    }

    private void resize(int room) {
        elements = Arrays.copyOf(elements, room);
        destinations = Arrays.copyOf(destinations, room);
        images = Arrays.copyOf(images, room);
    }

    int size() {
        return size;
    }

    int element(int export) {
        return elements[export];
    }

    int image(int export) {
        return images[export];
    }

    /** Counts the exports by destination. */
    Manifest count() {
        Manifest manifest = new Manifest();
        for (int first = 0, end; first < size; first = end) {
            end = endOfRun(first);
            if (destinations[first] != Elements.DROP) {
                manifest.add(destinations[first], end - first);
            }
        }
        return manifest;
    }

    /**
     * Sorts the exports by destination, and otherwise keeps their order. It uses the destinations up.
     *
     * @param counts as {@link #count} gave them
     * @return each export's place in the send buffer, or -1 if it is dropped
     */
    int[] takePlaces(Manifest counts) {
        int[] next = counts.starts();
        for (int first = 0, end; first < size; first = end) {
            end = endOfRun(first);
            int neighbour = counts.find(destinations[first]);
            for (int export = first; export < end; export++) {
                destinations[export] = neighbour < 0 ? -1 : next[neighbour]++;
            }
        }
        return destinations;
    }

    /** Neighbouring elements mostly go the same way. */
    private int endOfRun(int first) {
        int end = first + 1;
        while (end < size && destinations[end] == destinations[first]) {
            end++;
        }
        return end;
    }
}
