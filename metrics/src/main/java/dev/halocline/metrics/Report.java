package dev.halocline.metrics;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.TreeMap;

/** The JSON report of a run. Users keep these files: add keys, and never rename or remove one. */
public record Report(
        Setup setup, Outcome outcome, Figures figures, Map<String, String> settings, Map<String, String> environment) {
    private static final int FORMAT = 1;

    public String toJson() {
        JsonMapper json = new JsonMapper();
        ObjectNode root = json.createObjectNode()
                .put("format", FORMAT)
                .put("complete", outcome.complete())
                .put("verified", outcome.verified());
        outcome.failure().ifPresent(failure -> root.put("failure", failure));
        Counts counts = figures.counts();
        root.put("ghost_cells_checked", outcome.ghostsChecked())
                .put("untouched_cells_checked", outcome.untouchedChecked())
                .put("device", setup.device().name())
                .put("device_model", setup.deviceModel())
                .put("device_reason", setup.device().reason())
                .put("transport", setup.transport().name())
                .put("transport_reason", setup.transport().reason())
                .put("local_copy", setup.localCopy())
                .put("ranks", setup.ranks())
                .put("threads", setup.threads())
                .put("subdomains", setup.decomposition().count())
                .put("cycles", outcome.cycles())
                .put("warmup_cycles", outcome.warmupCycles())
                .put("bytes_per_cycle", figures.perCycle(counts.ghostBytes()))
                .put("bytes_per_second", Math.round(figures.ghostBytesPerSecond()))
                .put("messages", counts.messages())
                .put("sent_bytes", counts.sentBytes());
        root.set("exchange_us", json.valueToTree(figures.exchange()));
        ObjectNode phases = root.putObject("phases_us");
        figures.phases().forEach((phase, latency) -> phases.set(phase.toString(), json.valueToTree(latency)));
        root.set("settings", json.valueToTree(new TreeMap<>(settings)));
        root.set("environment", json.valueToTree(new TreeMap<>(environment)));
        return root.toPrettyString() + "\n";
    }
}
