package dev.halocline.cli;

import java.io.Console;
import java.io.PrintWriter;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar that appears once work has gone on for a while, and only on a terminal. */
final class TerminalProgress implements AutoCloseable {
    private static final Duration SHORT = Duration.ofSeconds(3);
    private static final int COLUMNS = 72;
    private static final int STEPS = 1000;

    private final PrintWriter terminal;
    private final long began = System.nanoTime();
    private final boolean wanted;
    private @Nullable ProgressBar bar;

    @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again when there is no terminal.
    TerminalProgress(PrintWriter terminal) {
        this.terminal = terminal;
        Console console = System.console();
        wanted = console != null && console.isTerminal();
    }

    /** Shows what share of the work, from 0 to 1, is done. */
    void show(double share) {
        long done = Math.round(share * STEPS);
        if (bar == null && wanted && share < 1 && System.nanoTime() - began > SHORT.toNanos()) {
            bar = new ProgressBarBuilder()
                    .setTaskName("running")
                    .setInitialMax(STEPS)
                    .startsFrom(done, Duration.ZERO)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(250)
                    .setConsumer(new DelegatingProgressBarConsumer(this::draw, COLUMNS))
                    .build();
        }
        if (bar != null) {
            bar.stepTo(done);
        }
    }

    private void draw(String line) {
        terminal.print("\r" + line.replaceFirst(" +\\d+/" + STEPS, ""));
        terminal.flush();
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            draw(" ".repeat(COLUMNS) + "\r");
        }
    }
}
