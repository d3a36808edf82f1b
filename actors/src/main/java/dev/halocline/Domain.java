package dev.halocline;

import dev.halocline.actors.DomainBuilder;
import dev.halocline.mesh.Ghost;
import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.mesh.Stencil;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * A grid split into subdomains, each of which owns its part of every field. A program declares fields and exchanges,
 * describes one {@link Step}, and has every subdomain repeat it at its own pace.
 *
 * <p>One thread at a time may call a domain, and a callback may not. Memory is allocated when it is first needed, all
 * at once, after a check that it fits.
 *
 * <p>Under {@code mpirun} each process has some of the subdomains, and all must make the same calls in the same order.
 *
 * <p>Bad input and misuse throw {@link RefusedException} and change nothing. A failure while the subdomains are at work
 * throws {@link JobFailedException}, after which the domain can only be closed. On several ranks it also ends
 * the job: a process that has not exited within four seconds is ended.
 */
public interface Domain extends AutoCloseable {
    /**
     * {@return a builder of a domain}
     *
     * @param grid the grid to split
     */
    static Builder of(Grid grid) {
        return new DomainBuilder(grid);
    }

    /**
     * A program's own choices. Whoever runs the program can override its settings, with system properties such as
     * {@code -Dhalocline.subdomains=27} or a file named by {@code -Dhalocline.config}.
     */
    interface Builder {
        /**
         * {@return this builder, for the split into this many subdomains that has the least surface}
         *
         * @param count how many
         */
        Builder subdomains(int count);

        /**
         * {@return this builder, for this split}
         *
         * @param parts the subdomains along each axis, x first
         */
        Builder divide(int... parts);

        /**
         * {@return this builder, with a setting of the command line}
         *
         * @param key the flag's name without its dashes, such as {@code local-copy}
         * @param value its value, as it would be typed
         */
        Builder set(String key, String value);

        /**
         * {@return this builder, for a program that has code for one device only}
         *
         * @param device that device
         */
        Builder only(DeviceKind device);

        /**
         * {@return this builder, for a domain that publishes its meters}
         *
         * @param registry where to
         */
        Builder meterRegistry(MeterRegistry registry);

        /** {@return the domain, with its device and transport chosen and its subdomains started} */
        Domain open();
    }

    /** {@return the whole grid} */
    Grid grid();

    /** {@return the number of subdomains, on all ranks} */
    int subdomains();

    /** {@return this process's number in the job, from 0} */
    int rank();

    /** {@return the number of processes in the job} */
    int ranks();

    /** {@return where the fields are} */
    DeviceKind device();

    /**
     * {@return a new field, whose cells and ghosts all hold zero}
     *
     * @param name a name for messages, which no other field of the domain has
     * @param type what each cell holds
     * @param ghost the ghost layers around each subdomain; those on axes that the grid lacks are left out
     */
    Field field(String name, ElementType type, Ghost ghost);

    /**
     * {@return new zeroed memory on each subdomain's device, for the program's own use}
     *
     * @param bytes how much for each
     */
    Storage scratch(long bytes);

    /**
     * {@return a new exchange that fills all the ghosts of some fields}
     *
     * @param fields the fields, of any types
     */
    default Exchange exchange(Field... fields) {
        return exchange(Stencil.BOX, fields);
    }

    /**
     * {@return a new exchange}
     *
     * @param stencil which ghosts it fills
     * @param fields the fields, of any types
     */
    Exchange exchange(Stencil stencil, Field... fields);

    /**
     * {@return a kernel for {@link Subdomain#launch}, on a domain whose device is {@link DeviceKind#CUDA}}
     *
     * @param ptx the text that {@code nvcc -ptx} writes
     * @param name the kernel's name in it
     */
    Kernel kernel(String ptx, String name);

    /** {@return a step with no stages, to build on} */
    Step step();

    /**
     * Has every subdomain run a step some number of times, and returns when all have, their kernels included.
     *
     * @param times how often
     * @param step the step
     */
    void repeat(long times, Step step);

    /**
     * Does what {@link #repeat} does, but leaves these steps out of the meters.
     *
     * @param times how often
     * @param step the step
     */
    void warmUp(long times, Step step);

    /**
     * Calls some code once for each subdomain, concurrently, and returns when all are done. It is not a step.
     *
     * @param action the code
     */
    void forEach(Consumer<Subdomain> action);

    /**
     * Fills a field from a NumPy file, and leaves its ghosts as they are.
     *
     * @param field the field
     * @param file an array of the field's type and the grid's shape, whose last axis is x
     */
    void load(Field field, Path file);

    /**
     * Stops the subdomains and frees their memory. With the settings {@code trace} or {@code linger} it first waits for
     * all ranks to close, writes the trace, and goes on serving metrics for that time. Closing again does nothing.
     */
    @Override
    void close();
}
