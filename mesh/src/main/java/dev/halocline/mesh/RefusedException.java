package dev.halocline.mesh;

/** A request that was turned down before it changed anything. The message gives the value and the remedy. */
public final class RefusedException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /**
     * A refusal with no underlying error.
     *
     * @param message what is wrong, and what to do about it
     */
    public RefusedException(String message) {
        super(message);
    }

    /**
     * A refusal that explains another error.
     *
     * @param message what is wrong, and what to do about it
     * @param cause the error that showed it
     */
    public RefusedException(String message, Throwable cause) {
        super(message, cause);
    }
}
