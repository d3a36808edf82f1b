package dev.halocline.actors;

import dev.halocline.JobFailedException;
import dev.halocline.gpu.DeviceException;
import dev.halocline.mesh.RefusedException;
import dev.halocline.transport.TransportException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Turns the first failure of any actor, or a wait past the timeout, into an exception for the caller. It runs on the
 * caller's thread, outside the dispatcher, so it works even when every thread there is blocked.
 */
final class Watchdog {
    private static final long LONGEST_TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** What a subdomain can wait for. The watchdog asks from its own thread, once the actors have long been still. */
    interface Awaited {
        boolean lacksHalo();

        /** Completes "is waiting for". */
        String describe(Resources resources);
    }

    /** One wait of one subdomain. */
    private static final class Wait {
        final int port;
        final long step;
        final Awaited cause;
        long watchedNanos;

        Wait(int port, long step, Awaited cause) {
            this.port = port;
            this.step = step;
            this.cause = cause;
        }
    }

    private final Resources resources;
    private final Optional<Duration> timeout;
    private final long tickNanos;
    private final AtomicReferenceArray<@Nullable Wait> waits;
    private final AtomicReference<@Nullable JobFailedException> failure = new AtomicReference<>();
    private volatile CompletableFuture<?> awaited = new CompletableFuture<>();

    Watchdog(Resources resources, Optional<Duration> timeout) {
        this.resources = resources;
        this.timeout = timeout;
        tickNanos = Math.clamp(
                timeout.map(limit -> limit.toNanos() / 10).orElse(Long.MAX_VALUE), 100_000, LONGEST_TICK_NANOS);
        waits = new AtomicReferenceArray<>(resources.subdomains().size());
    }

    void waits(int port, long step, Awaited cause) {
        waits.setRelease(port, new Wait(port, step, cause));
    }

    void goesOn(int port) {
        waits.setRelease(port, null);
    }

    void fail(JobFailedException cause) {
        failure.compareAndSet(null, cause);
        awaited.completeExceptionally(cause);
    }

    boolean hasFailed() {
        return failure.get() != null;
    }

    /** Throws the job's failure, if it has one, with the caller's own stack. */
    void check() {
        JobFailedException first = failure.get();
        if (first != null) {
            throw new JobFailedException(String.valueOf(first.getMessage()), first.getCause());
        }
    }

    /** Waits for the actors' answer. An interrupt fails the job. */
    <T> T await(CompletableFuture<T> answer) {
        awaited = answer;
        while (true) {
            check();
            try {
                return answer.get(tickNanos, TimeUnit.NANOSECONDS);
            } catch (TimeoutException _) {
                timeout.ifPresent(this::tick);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                fail(new JobFailedException("The job was interrupted.", e));
            } catch (ExecutionException e) {
                if (e.getCause() instanceof RefusedException refusal) {
                    throw refusal;
                }
                fail(new JobFailedException(describe(e), e));
            }
        }
    }

    /** Time is counted in ticks, so that a process that was suspended does not blame its neighbours on waking. */
    private void tick(Duration limit) {
        List<Wait> all = new ArrayList<>();
        boolean overdue = false;
        for (int port = 0; port < waits.length(); port++) {
            Wait wait = waits.get(port);
            if (wait != null) {
                all.add(wait);
                overdue |= wait.watchedNanos >= limit.toNanos();
                wait.watchedNanos += tickNanos;
            }
        }
        if (overdue) {
            // One late subdomain soon holds up all the others. The wait at the earliest step is nearest to the cause.
            all.sort(Comparator.<Wait>comparingLong(wait -> wait.step).thenComparing(wait -> !wait.cause.lacksHalo()));
            fail(new JobFailedException(describe(all.getFirst(), limit), null));
        }
    }

    private String describe(Wait wait, Duration limit) {
        return "Timed out after %ss at step %d: subdomain %s is waiting for %s. If a step can take that long, raise --timeout."
                .formatted(
                        BigDecimal.valueOf(limit.toNanos(), 9)
                                .stripTrailingZeros()
                                .toPlainString(),
                        wait.step,
                        resources.name(resources.subdomains().get(wait.port)),
                        wait.cause.describe(resources));
    }

    /** Our own exceptions read as advice. For any other, the class is part of the story. */
    static String describe(Throwable thrown) {
        boolean ours = thrown instanceof RefusedException
                || thrown instanceof DeviceException
                || thrown instanceof TransportException
                || thrown instanceof UncheckedIOException;
        return ours ? String.valueOf(thrown.getMessage()) : thrown.toString();
    }
}
