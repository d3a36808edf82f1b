package dev.halocline.metrics.html;

import java.util.List;

/**
 * Labelled rows over one axis of time. It is laid out by the browser, so that its text keeps its size in any window.
 *
 * @param kind its class in the style sheet
 */
record Chart(String kind, List<Tick> ticks, List<Row> rows) {
    record Tick(double percent, double micros) {}

    record Row(Html label, Html plot) {}

    Html html() {
        Html lines = Html.join(ticks.stream().map(tick -> Html.of("<u style='left:%.2f%%'></u>", tick.percent())));
        return Html.of(
                "<div class='chart %s'>%s<div class='row'><div></div><div class='axis'>%s</div></div></div>",
                kind,
                Html.join(rows.stream()
                        .map(row -> Html.of(
                                "<div class='row'><div class='label'>%s</div><div class='plot'>%s%s</div></div>",
                                row.label(), lines, row.plot()))),
                Html.join(ticks.stream()
                        .map(tick -> Html.of(
                                "<span style='left:%.2f%%'>%s</span>", tick.percent(), Units.time(tick.micros())))));
    }
}
