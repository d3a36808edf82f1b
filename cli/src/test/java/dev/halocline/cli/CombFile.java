package dev.halocline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A summary, its CSV or a proc file, read as a user's script reads those of either program. */
public record CombFile(List<String> lines, Map<String, Map<String, Timer>> tests) {
    private static final Pattern HEADING = Pattern.compile("Starting test (.+)");
    private static final Pattern AS_TEXT =
            Pattern.compile("(\\S+): +num (\\d+) avg (\\S+) s min (\\S+) s max (\\S+) s");
    private static final Pattern AS_CSV = Pattern.compile("([^ ,]+) *, +(\\d+), (\\S+), (\\S+), (\\S+)");

    public record Timer(long count, double mean, double min, double max) {}

    public static CombFile read(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        Map<String, Map<String, Timer>> tests = new LinkedHashMap<>();
        Map<String, Timer> timers = new LinkedHashMap<>();
        for (String line : lines) {
            Matcher heading = HEADING.matcher(line);
            Matcher row = (file.toString().endsWith(".csv") ? AS_CSV : AS_TEXT).matcher(line);
            if (heading.matches()) {
                timers = new LinkedHashMap<>();
                tests.put(heading.group(1), timers);
            } else if (row.matches()) {
                timers.put(
                        row.group(1),
                        new Timer(
                                Long.parseLong(row.group(2)),
                                Double.parseDouble(row.group(3)),
                                Double.parseDouble(row.group(4)),
                                Double.parseDouble(row.group(5))));
            }
        }
        return new CombFile(lines, tests);
    }

    public List<String> exchanges() {
        return tests.keySet().stream()
                .filter(heading -> heading.startsWith("Comm "))
                .toList();
    }

    /** Every exchange test has all the timers, with a sample for each rank and cycle, and was verified. */
    public void assertWhole(int ranks, int cycles) {
        assertThat(exchanges()).isNotEmpty().allSatisfy(heading -> {
            Map<String, Timer> timers = tests.get(heading);
            List<String> names = new ArrayList<>(List.of(
                    "pre-comm",
                    "post-recv",
                    "post-send",
                    "wait-recv",
                    "wait-send",
                    "post-comm",
                    "start-up",
                    "test-comm",
                    "bench-comm"));
            assertThat(names.subList(0, 6)).allMatch(name -> timers.get(name).count() == (long) ranks * cycles);
            assertThat(names.subList(6, 9)).allMatch(name -> timers.get(name).count() == ranks);
            if (heading.startsWith("Comm mpi_persistent")) {
                names.add(6, "cleanup-persistent-comm");
                names.addFirst("init-persistent-comm");
            }
            assertThat(timers.keySet()).containsExactlyElementsOf(names);
            assertThat(timers.values()).allMatch(timer -> timer.min() <= timer.mean() && timer.mean() <= timer.max());
            double inCycles = timers.values().stream()
                    .filter(timer -> timer.count() > ranks)
                    .mapToDouble(Timer::mean)
                    .sum();
            assertThat(inCycles * cycles)
                    .isPositive()
                    .isLessThan(timers.get("bench-comm").mean());
        });
        assertThat(lines)
                .filteredOn(line -> line.matches("Verified [1-9]\\d* ghost cells.*"))
                .hasSameSizeAs(exchanges());
    }
}
