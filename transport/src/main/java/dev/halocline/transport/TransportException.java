package dev.halocline.transport;

/** Messages could not be carried: MPI reported an error, or another rank did not answer. */
public final class TransportException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public TransportException(String message) {
        super(message);
    }

    public TransportException(String message, Throwable cause) {
        super(message, cause);
    }
}
