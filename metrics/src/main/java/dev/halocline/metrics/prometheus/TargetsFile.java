package dev.halocline.metrics.prometheus;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.halocline.metrics.OutputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A job's entry for Prometheus's {@code file_sd}. Any thread may call it. */
public final class TargetsFile {
    private final OutputFile file;
    private final String run = Instant.now().truncatedTo(ChronoUnit.MILLIS) + "-"
            + ProcessHandle.current().pid();
    private String written = "";
    private boolean withdrawn;

    public TargetsFile(OutputFile file) {
        this.file = file;
    }

    /** The label that tells this job's series from those of others on the same ports. */
    public String run() {
        return run;
    }

    /** Lists each rank's {@code host:port}, unless the job is already ending. */
    public synchronized void publish(List<String> addresses) {
        if (withdrawn) {
            return;
        }
        ArrayNode groups = JsonNodeFactory.instance.arrayNode();
        ObjectNode group = groups.addObject();
        addresses.forEach(group.putArray("targets")::add);
        group.putObject("labels").put("run", run);
        String text = groups.toPrettyString() + "\n";
        file.write(text);
        written = text;
    }

    /** Empties the list, unless a later job has put its own there. */
    public synchronized void withdraw() {
        withdrawn = true;
        if (!written.isEmpty() && isOurs()) {
            file.write("[]\n");
        }
    }

    private boolean isOurs() {
        try {
            return Files.readString(file.path()).equals(written);
        } catch (IOException _) {
            return false;
        }
    }
}
