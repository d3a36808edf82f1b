package dev.halocline;

import org.jspecify.annotations.Nullable;

/** Work that had begun could not be finished. The message says where and at which step. */
public final class JobFailedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * A failure.
     *
     * @param message what failed, where and when
     * @param cause what was thrown there, if anything was
     */
    public JobFailedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
