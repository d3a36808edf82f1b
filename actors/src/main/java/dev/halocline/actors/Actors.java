package dev.halocline.actors;

import akka.actor.BootstrapSetup;
import akka.actor.typed.ActorSystem;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.halocline.JobFailedException;
import dev.halocline.mesh.RefusedException;
import dev.halocline.transport.Port;
import dev.halocline.transport.Ranks;
import dev.halocline.transport.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import scala.concurrent.ExecutionContext;

/** A domain's actor system and threads, as the calling thread sees them: each call returns when the actors are done. */
final class Actors {
    /** Not {@code ConfigFactory.load}: a program's own Akka settings are for its own actors. */
    private static final Config AKKA = ConfigFactory.parseResources(Actors.class, "akka.conf")
            .withFallback(ConfigFactory.defaultReference(Actors.class.getClassLoader()))
            .resolve();

    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final Watchdog watchdog;
    private final Workers workers;
    private final Reducer reducer;
    private final Meetings meetings;
    private final Declarations declarations;
    private final ActorSystem<Supervisor.Command> system;
    private final CountDownLatch terminated = new CountDownLatch(1);

    Actors(Resources resources, Transport transport, Ranks ranks, int threads, Optional<Duration> timeout) {
        watchdog = new Watchdog(resources, timeout);
        reducer = new Reducer(resources, ranks);
        meetings = new Meetings(resources, ranks);
        declarations = resources.declarations();
        workers = new Workers(threads, resources.device()::attachThread, this::onEscaped);
        BootstrapSetup setup = BootstrapSetup.create(AKKA)
                .withClassloader(Actors.class.getClassLoader())
                .withDefaultExecutionContext(ExecutionContext.fromExecutor(workers));
        system = ActorSystem.create(
                Supervisor.create(resources, transport, reducer, meetings, workers, watchdog), "halocline", setup);
        var _ = system.getWhenTerminated().whenComplete((_, _) -> {
            watchdog.fail(new JobFailedException("The domain's actors have stopped.", null));
            terminated.countDown();
        });
    }

    /** Fails the job for a cause that no actor has reported. */
    void onEscaped(Throwable thrown) {
        watchdog.fail(new JobFailedException(Watchdog.describe(thrown), thrown));
    }

    boolean hasFailed() {
        return watchdog.hasFailed();
    }

    void run(Program program) {
        watchdog.check();
        reducer.prepare(program);
        meetings.prepare(program);
        SubdomainActor.Run run = new SubdomainActor.Run(program);
        tellAll(_ -> run);
        meetings.throwRefusal();
    }

    void tellAll(IntFunction<SubdomainActor.Command> command) {
        CompletableFuture<Void> finished = new CompletableFuture<>();
        ask(new Supervisor.TellAll(command, finished), finished);
    }

    void openChannel(List<Port> ports) {
        CompletableFuture<Void> opened = new CompletableFuture<>();
        try {
            ask(new Supervisor.OpenChannel(ports, opened), opened);
        } catch (RefusedException e) {
            // The subdomains have joined an exchange that now has no channel.
            onEscaped(e);
            throw e;
        }
    }

    private <T> T ask(Supervisor.Command command, CompletableFuture<T> answer) {
        watchdog.check();
        system.tell(command);
        return watchdog.await(answer);
    }

    /** Returns whether every thread has ended. One that is stuck in a user's code may still be using the memory. */
    boolean stop() {
        boolean interrupted = Thread.interrupted();
        try {
            boolean failed = watchdog.hasFailed();
            system.terminate();
            if (failed) {
                var _ = terminated.await(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
            } else {
                terminated.await();
            }
            boolean ended = workers.stop(PATIENCE);
            if (ended) {
                reducer.close();
                meetings.close();
                declarations.lists().forEach(DeclaredElements::endViews);
            }
            return ended;
        } catch (InterruptedException _) {
            interrupted = true;
            return false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
