package dev.halocline.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.halocline.mesh.RefusedException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the Python dictionary at the start of a file says, whether or not a grid can be made of it.
 *
 * @param shape the lengths in NumPy's order, as large as they are written
 * @param end the position of the first byte after the header
 */
record HeaderText(String descr, boolean fortranOrder, List<BigInteger> shape, long end) {
    static final String MAGIC = "\u0093NUMPY";

    /** All that version 1 can hold. Only structured types need more. */
    private static final int MAX_BYTES = 65_535;

    private static final int SNIFFED_BYTES = 128;
    private static final Pattern STRUCTURED = Pattern.compile("['\"]descr['\"]\\s*+:\\s*+\\[");
    private static final Pattern ENTRY = Pattern.compile("\\G\\s*+u?['\"](?<key>descr|fortran_order|shape)['\"]\\s*+:"
            + "\\s*+(?<value>u?['\"][\\w<>|=\\[\\]]{1,32}['\"]|True|False|\\([^()]*+\\))\\s*+(?:,\\s*+|$)");
    private static final Pattern QUOTED = Pattern.compile("u?['\"](.+)['\"]");

    // Python 2 wrote its long integers as 10L.
    private static final Pattern LENGTH = Pattern.compile("\\G\\s*+([0-9]{1,40})L?\\s*+(?:,\\s*+|$)");

    static HeaderText read(InputFile file) {
        byte[] first = file.peek(0, SNIFFED_BYTES);
        String start = new String(first, ISO_8859_1);
        if (start.isEmpty() || !(start.startsWith(MAGIC) || MAGIC.startsWith(start))) {
            throw file.refusal(OtherFormats.advice(start));
        }
        if (first.length < MAGIC.length() + 2 + Integer.BYTES) {
            throw file.refusal("is cut short: it ends within its header, at byte %s. Copy or save it again."
                    .formatted(first.length));
        }
        ByteBuffer prefix =
                ByteBuffer.wrap(first).order(ByteOrder.LITTLE_ENDIAN).position(MAGIC.length());
        int major = Byte.toUnsignedInt(prefix.get());
        int minor = Byte.toUnsignedInt(prefix.get());
        if (major < 1 || major > 3 || minor != 0) {
            throw file.refusal("has .npy version %s.%s, not 1.0, 2.0 or 3.0. Save it again with numpy.save."
                    .formatted(major, minor));
        }
        long bytes = major == 1 ? prefix.getChar() : Integer.toUnsignedLong(prefix.getInt());
        long end = prefix.position() + bytes;

        // Version 3 is UTF-8, but only the field names of a structured type go beyond ASCII.
        String text = new String(file.peek(prefix.position(), (int) Math.min(bytes, MAX_BYTES)), ISO_8859_1);
        if (STRUCTURED.matcher(text).find()) {
            throw file.refusal("holds records with named fields, not plain numbers."
                    + " Save one field: numpy.save('new.npy', a[NAME]).");
        }
        if (bytes > MAX_BYTES) {
            throw damaged(file, "it claims to be %s bytes long".formatted(bytes));
        }
        if (end > file.length()) {
            throw file.refusal("is cut short: it has %s bytes, but its header alone needs %s. Copy or save it again."
                    .formatted(file.length(), end));
        }
        return parse(file, text.strip(), end);
    }

    private static HeaderText parse(InputFile file, String text, long end) {
        Map<String, String> values = entries(file, text);
        Matcher descr = QUOTED.matcher(values.getOrDefault("descr", ""));
        if (!descr.matches()) {
            throw damaged(file, "it gives no type");
        }
        boolean fortranOrder = switch (values.getOrDefault("fortran_order", "")) {
            case "True" -> true;
            case "False" -> false;
            default -> throw damaged(file, "it gives neither C nor Fortran order");
        };
        return new HeaderText(descr.group(1), fortranOrder, lengths(file, values.getOrDefault("shape", "")), end);
    }

    private static Map<String, String> entries(InputFile file, String text) {
        if (!text.startsWith("{") || !text.endsWith("}")) {
            throw damaged(file, "it is not a dictionary");
        }
        String inside = text.substring(1, text.length() - 1);
        Map<String, String> values = new HashMap<>();
        int parsed = 0;
        for (Matcher entry = ENTRY.matcher(inside); entry.find(); parsed = entry.end()) {
            values.put(entry.group("key"), entry.group("value"));
        }
        if (!inside.substring(parsed).isBlank()) {
            throw damaged(file, "an entry is not a type, an order or a shape");
        }
        return values;
    }

    private static List<BigInteger> lengths(InputFile file, String tuple) {
        if (!tuple.startsWith("(")) {
            throw damaged(file, "it gives no shape");
        }
        String inside = tuple.substring(1, tuple.length() - 1);
        List<BigInteger> lengths = new ArrayList<>();
        int parsed = 0;
        for (Matcher length = LENGTH.matcher(inside); length.find(); parsed = length.end()) {
            lengths.add(new BigInteger(length.group(1)));
        }
        if (!inside.substring(parsed).isBlank()) {
            throw damaged(file, "its shape is not a list of lengths");
        }
        return List.copyOf(lengths);
    }

    private static RefusedException damaged(InputFile file, String how) {
        return file.refusal("has a damaged header: %s. Copy or save it again.".formatted(how));
    }
}
