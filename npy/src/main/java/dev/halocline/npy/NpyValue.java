package dev.halocline.npy;

import dev.halocline.mesh.RefusedException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** Turns a typed number into a cell of an array. */
public final class NpyValue {
    private static final Map<String, Double> WORDS = Map.of(
            "nan",
            Double.NaN,
            "inf",
            Double.POSITIVE_INFINITY,
            "+inf",
            Double.POSITIVE_INFINITY,
            "-inf",
            Double.NEGATIVE_INFINITY);

    private NpyValue() {}

    /** The cell's bytes in the host's order, or a refusal of a number that the type cannot hold. */
    public static byte[] bytes(NpyType type, String number) {
        ByteBuffer cell = ByteBuffer.allocate(type.bytes()).order(ByteOrder.nativeOrder());
        int bits = type.bytes() * Byte.SIZE;
        switch (type.kind()) {
            case BOOL -> putWhole(cell, whole(type, number, BigInteger.ZERO, 1));
            case UINT -> putWhole(cell, whole(type, number, BigInteger.ZERO, bits));
            case INT ->
                putWhole(cell, whole(type, number, BigInteger.TWO.pow(bits - 1).negate(), bits));
            case FLOAT -> putReal(cell, type.bytes(), type, number);
            case COMPLEX -> putReal(cell, type.bytes() / 2, type, number);
        }
        return cell.array();
    }

    private static BigDecimal decimal(String number) {
        try {
            return new BigDecimal(number);
        } catch (NumberFormatException e) {
            throw new RefusedException(
                    "\"%s\" is not a number that the array can hold. Write one such as -1 or 2.5.".formatted(number),
                    e);
        }
    }

    private static long whole(NpyType type, String number, BigInteger least, int bits) {
        BigDecimal value = decimal(number);
        BigInteger greatest = least.add(BigInteger.TWO.pow(bits)).subtract(BigInteger.ONE);
        if (value.compareTo(new BigDecimal(least)) < 0
                || value.compareTo(new BigDecimal(greatest)) > 0
                || value.stripTrailingZeros().scale() > 0) {
            throw new RefusedException(
                    "the array holds %s. Use a whole number from %d to %d.".formatted(type, least, greatest));
        }
        return value.longValue();
    }

    private static void putWhole(ByteBuffer cell, long value) {
        switch (cell.capacity()) {
            case Byte.BYTES -> cell.put((byte) value);
            case Short.BYTES -> cell.putShort((short) value);
            case Integer.BYTES -> cell.putInt((int) value);
            default -> cell.putLong(value);
        }
    }

    private static void putReal(ByteBuffer cell, int bytes, NpyType type, String number) {
        double value =
                WORDS.containsKey(number) ? WORDS.get(number) : decimal(number).doubleValue();
        double stored = switch (bytes) {
            case Short.BYTES ->
                Float.float16ToFloat(
                        cell.putShort(Float.floatToFloat16((float) value)).getShort(0));
            case Float.BYTES -> cell.putFloat((float) value).getFloat(0);
            case Double.BYTES -> cell.putDouble(value).getDouble(0);
            default -> {
                if (value != 0) {
                    throw new RefusedException(
                            "a file does not say how its %s is encoded, so the only constant for it is 0. Convert the array with astype."
                                    .formatted(type));
                }
                yield 0;
            }
        };
        if (Double.isInfinite(stored) && !WORDS.containsKey(number)) {
            throw new RefusedException(
                    "that is too large for the array's %s. Use a smaller number, or inf.".formatted(type));
        }
    }
}
