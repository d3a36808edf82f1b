package dev.halocline.transport.mpi;

/**
 * The little of MPI that Halocline uses. One thread at a time may call a binding and all that it makes, and an error
 * of MPI's is a {@link dev.halocline.transport.TransportException}.
 */
interface Binding {
    /** {@code MPI_THREAD_SERIALIZED} in Open MPI. */
    int THREAD_SERIALIZED = 2;

    /** Both {@code MPI_ANY_SOURCE} and {@code MPI_ANY_TAG} in Open MPI. */
    int ANY = -1;

    /** Initialises MPI with errors returned, and says which level of threading it provides. */
    int init();

    Communicator world();

    void finalise();

    /** Asks the launcher to end every rank. */
    void abort(int status);

    interface Communicator {
        int rank();

        int size();

        int largestTag();

        /** Blocks until all ranks have called it. */
        Communicator duplicate();

        /** The memory must stay allocated while the transfer is under way. */
        Transfer transfer(Envelope envelope, boolean persistent);

        /** A rank that has sent something for which no receive is posted, or -1. */
        int unexpectedSender();

        void free();
    }

    /** One send or receive, which may be started again once it has been seen to end. */
    interface Transfer {
        void start();

        /** Whether it has ended. Not to be asked again after a yes. */
        boolean test();

        /** Blocks until it has ended. */
        void await();

        /** It must not be under way. */
        void free();
    }

    enum Direction {
        SEND,
        RECEIVE
    }

    record Envelope(Direction direction, long address, int bytes, int peer, int tag) {}
}
