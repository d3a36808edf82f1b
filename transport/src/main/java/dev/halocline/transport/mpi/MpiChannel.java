package dev.halocline.transport.mpi;

import dev.halocline.gpu.Event;
import dev.halocline.transport.Channel;
import dev.halocline.transport.Port;
import dev.halocline.transport.mpi.Binding.Communicator;
import java.util.List;
import java.util.function.Function;

/** One exchange's communicator and requests. Its schedule decides when they run, and is called inside the gate. */
final class MpiChannel implements Channel {
    private final World world;
    private final Gate gate;
    private final Communicator communicator;
    private final Function<List<Port>, List<Endpoint>> connect;
    private final Function<List<Endpoint>, Schedule> scheduler;
    private List<Endpoint> endpoints;
    private Schedule schedule;
    private volatile boolean busy;

    /** When the messages of a channel are started and tested. */
    interface Schedule {
        void start(int port, Event packed);

        /** As {@link Channel#poll}. */
        boolean poll();

        /** Whether everything that was started has been reported. */
        boolean isIdle();
    }

    MpiChannel(
            World world,
            Communicator communicator,
            List<Port> ports,
            Function<List<Port>, List<Endpoint>> connect,
            Function<List<Endpoint>, Schedule> scheduler) {
        this.world = world;
        gate = world.gate();
        this.communicator = communicator;
        this.connect = connect;
        this.scheduler = scheduler;
        endpoints = connect.apply(ports);
        schedule = scheduler.apply(endpoints);
    }

    /** Tags may now mean other links. Messages do not overtake, so a rank that is a turn behind still gets the right ones. */
    @Override
    public void relink(List<Port> ports) {
        gate.enter();
        try {
            List<Endpoint> old = endpoints;
            endpoints = connect.apply(ports);
            schedule = scheduler.apply(endpoints);
            old.stream().flatMap(Endpoint::messages).forEach(Message::free);
        } finally {
            gate.leave();
        }
    }

    @Override
    public void start(int port, Event packed) {
        gate.enter();
        try {
            if (!busy) {
                busy = true;
                world.communicators().turnBegan();
            }
            schedule.start(port, packed);
        } finally {
            gate.leave();
        }
    }

    @Override
    public boolean poll() {
        if (!busy) {
            return false;
        }
        gate.enter();
        try {
            boolean more = schedule.poll();
            if (schedule.isIdle()) {
                busy = false;
                world.communicators().turnEnded();
            }
            return more;
        } finally {
            gate.leave();
        }
    }

    boolean isBusy() {
        return busy;
    }

    /** Inside the gate. MPI cannot be made to give back a send, so what is under way is left where nothing matches it. */
    void close() {
        if (!busy) {
            endpoints.stream().flatMap(Endpoint::messages).forEach(Message::free);
            world.communicators().retire(communicator);
        } else if (world.size() == 1) {
            // A lone process goes on using MPI, which must not finish a matched message after its buffers are freed.
            endpoints.stream().flatMap(Endpoint::messages).forEach(Message::test);
        }
    }
}
