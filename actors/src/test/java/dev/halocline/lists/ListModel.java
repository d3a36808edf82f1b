package dev.halocline.lists;

import static dev.halocline.ElementType.FLOAT32;
import static dev.halocline.ElementType.FLOAT64;
import static dev.halocline.ElementType.INT64;

import dev.halocline.Combine;
import dev.halocline.ElementType;
import dev.halocline.Elements;
import dev.halocline.IndexHalo;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** What gather, scatter and migrate mean, on one thread and in plain lists. An element is the bytes of each array. */
final class ListModel {
    final List<List<byte[][]>> owned = new ArrayList<>();
    final List<List<byte[][]>> ghosts = new ArrayList<>();

    /** The element that each ghost stands for. */
    private final List<List<byte[][]>> originals = new ArrayList<>();

    ListModel(int subdomains) {
        for (int i = 0; i < subdomains; i++) {
            owned.add(new ArrayList<>());
            ghosts.add(new ArrayList<>());
            originals.add(new ArrayList<>());
        }
    }

    void dropGhosts() {
        ghosts.forEach(List::clear);
        originals.forEach(List::clear);
    }

    void rebuild(List<IndexHalo.Exports> exports) {
        dropGhosts();
        for (int from = 0; from < owned.size(); from++) {
            for (int i = 0; i < exports.get(from).elements().length; i++) {
                byte[][] element = owned.get(from).get(exports.get(from).elements()[i]);
                int to = exports.get(from).destinations()[i];
                originals.get(to).add(element);
                ghosts.get(to)
                        .add(Arrays.stream(element)
                                .map(row -> new byte[row.length])
                                .toArray(byte[][]::new));
            }
        }
    }

    void gather(int array) {
        forEachGhost((ghost, original) -> ghost[array] = original[array].clone());
    }

    void scatter(int array, ElementType type, Combine combine) {
        forEachGhost((ghost, original) -> {
            ByteBuffer from = wrap(ghost[array]);
            ByteBuffer to = wrap(original[array]);
            for (int at = 0; at < from.limit(); at += type.bytes()) {
                if (type.equals(FLOAT64)) {
                    to.putDouble(at, pick(combine, to.getDouble(at), from.getDouble(at), Double::sum));
                } else if (type.equals(FLOAT32)) {
                    to.putFloat(at, pick(combine, to.getFloat(at), from.getFloat(at), Float::sum));
                } else if (type.equals(INT64)) {
                    to.putLong(at, pick(combine, to.getLong(at), from.getLong(at), Long::sum));
                } else {
                    to.putInt(at, pick(combine, to.getInt(at), from.getInt(at), Integer::sum));
                }
            }
        });
    }

    private static <T extends Comparable<T>> T pick(Combine combine, T one, T other, BinaryOperator<T> sum) {
        return switch (combine) {
            case SUM -> sum.apply(one, other);
            case MIN -> Collections.min(List.of(one, other));
            case MAX -> Collections.max(List.of(one, other));
        };
    }

    private void forEachGhost(BiConsumer<byte[][], byte[][]> action) {
        for (int subdomain = 0; subdomain < owned.size(); subdomain++) {
            for (int i = 0; i < ghosts.get(subdomain).size(); i++) {
                action.accept(
                        ghosts.get(subdomain).get(i), originals.get(subdomain).get(i));
            }
        }
    }

    /** @param array the one that holds the destinations */
    void migrate(int array) {
        dropGhosts();
        List<byte[][]> moving = new ArrayList<>();
        for (int subdomain = 0; subdomain < owned.size(); subdomain++) {
            int here = subdomain;
            Predicate<byte[][]> stays = element -> wrap(element[array]).getInt() == here;
            List<byte[][]> all = owned.get(here);
            all.stream().filter(stays.negate()).forEach(moving::add);
            int staying = (int) all.stream().filter(stays).count();
            Iterator<byte[][]> last =
                    all.stream().skip(staying).filter(stays).toList().iterator();
            all.subList(staying, all.size()).clear();
            all.replaceAll(element -> stays.test(element) ? element : last.next());
        }
        for (byte[][] element : moving) {
            int destination = wrap(element[array]).getInt();
            if (destination != Elements.DROP) {
                owned.get(destination).add(element);
            }
        }
    }

    /** A subdomain's piece of an array. */
    byte[] piece(int subdomain, int array) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        owned.get(subdomain).forEach(element -> bytes.writeBytes(element[array]));
        ghosts.get(subdomain).forEach(element -> bytes.writeBytes(element[array]));
        return bytes.toByteArray();
    }

    static ByteBuffer wrap(byte[] row) {
        return ByteBuffer.wrap(row).order(ByteOrder.nativeOrder());
    }
}
