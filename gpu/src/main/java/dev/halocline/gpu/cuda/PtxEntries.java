package dev.halocline.gpu.cuda;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Reads the kernels' signatures from PTX. The driver copies as many bytes as a kernel declares from wherever it is
 * pointed, so only a check against these sizes stands between a wrong argument list and a crash.
 */
final class PtxEntries {
    private static final Pattern COMMENT = Pattern.compile("//[^\\n]*|/\\*.*?\\*/", Pattern.DOTALL);
    private static final Pattern ENTRY = Pattern.compile("\\.entry\\s+([\\w$%]+)\\s*(?:\\(([^)]*)\\))?");
    private static final Pattern PARAMETER = Pattern.compile("\\.param[^,]*?\\.[busf](\\d+)\\b[^,\\[]*(?:\\[(\\d+)])?");

    private PtxEntries() {}

    /** Each kernel's name, with the size of each of its parameters. */
    static Map<String, List<Integer>> of(String ptx) {
        Map<String, List<Integer>> entries = new LinkedHashMap<>();
        ENTRY.matcher(COMMENT.matcher(ptx).replaceAll(""))
                .results()
                .forEach(entry -> entries.put(entry.group(1), sizes(Objects.requireNonNullElse(entry.group(2), ""))));
        return entries;
    }

    private static List<Integer> sizes(String parameters) {
        return PARAMETER
                .matcher(parameters)
                .results()
                .map(each -> Integer.parseInt(each.group(1))
                        / Byte.SIZE
                        * Integer.parseInt(Objects.requireNonNullElse(each.group(2), "1")))
                .toList();
    }
}
