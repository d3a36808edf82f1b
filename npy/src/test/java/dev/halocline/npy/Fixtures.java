package dev.halocline.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** The files that NumPy wrote for make_fixtures.py, and the values that the script put in them. */
final class Fixtures {
    private Fixtures() {}

    static Path copy(String name, Path folder) throws IOException {
        Path file = folder.resolve(name);
        try (InputStream in = Fixtures.class.getResourceAsStream(name)) {
            Files.copy(in, file);
        }
        return file;
    }

    /** One member of types.npz, such as {@code f8-big-fortran}. */
    static Path copyOfType(String member, Path folder) throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(copy("types.npz", folder))) {
            return Files.copy(archive.getPath(member + ".npy"), folder.resolve(member + ".npy"));
        }
    }

    /** Each type's code, its name in NumPy, and a byte order. */
    static Stream<Arguments> types() {
        return Stream.of("""
                        b1:bool i1:int8 i2:int16 i4:int32 i8:int64 u1:uint8 u2:uint16 u4:uint32 u8:uint64
                        f2:float16 f4:float32 f8:float64 f16:float128 c8:complex64 c16:complex128 c32:complex256
                        """.strip().split("\\s+"))
                .map(pair -> pair.split(":", 2))
                .flatMap(pair -> Stream.of("little", "big").map(order -> Arguments.of(pair[0], pair[1], order)));
    }

    /** The first cells of the script's 4x3x2 array, dense and in native order. */
    static byte[] coordinates(String code, int cells) {
        int bytes = Integer.parseInt(code.substring(1));
        ByteBuffer out = ByteBuffer.allocate(cells * bytes).order(ByteOrder.nativeOrder());
        for (int i = 0; i < cells; i++) {
            int value = 100 * (i / 12) + 10 * (i / 4 % 3) + i % 4;
            if (code.startsWith("c")) {
                put(out, "f" + bytes / 2, value);
                put(out, "f" + bytes / 2, value + 1);
            } else {
                put(out, code, value);
            }
        }
        return out.array();
    }

    private static void put(ByteBuffer out, String code, int value) {
        switch (code) {
            case "b1" -> out.put((byte) (value % 3 == 0 ? 1 : 0));
            case "i1", "u1" -> out.put((byte) value);
            case "i2", "u2" -> out.putShort((short) value);
            case "i4", "u4" -> out.putInt(value);
            case "i8", "u8" -> out.putLong(value);
            case "f2" -> out.putShort(Float.floatToFloat16(value));
            case "f4" -> out.putFloat(value);
            case "f8" -> out.putDouble(value);
            case "f16" -> {
                // The x87 format: a mantissa with its leading one, then an exponent biased by 16383.
                int shift = Long.numberOfLeadingZeros(value);
                out.putLong((long) value << shift).putLong(value == 0 ? 0 : 16383 + 63 - shift);
            }
            default -> throw new IllegalArgumentException(code);
        }
    }

    /** A version 1 file with a header that today's NumPy would not write, aligned to 16 bytes as older ones did. */
    static Path withHeader(String dictionary, byte[] data, Path file) throws IOException {
        String text = dictionary + " ".repeat(Math.floorMod(-11 - dictionary.length(), 16)) + "\n";
        ByteBuffer out = ByteBuffer.allocate(10 + text.length() + data.length).order(ByteOrder.LITTLE_ENDIAN);
        out.put("\u0093NUMPY\1\0".getBytes(ISO_8859_1)).putShort((short) text.length());
        return Files.write(file, out.put(text.getBytes(ISO_8859_1)).put(data).array());
    }
}
