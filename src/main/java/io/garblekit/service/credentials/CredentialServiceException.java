package io.garblekit.service.credentials;

import org.jspecify.annotations.Nullable;

/** The credential service refused a request, or could not be reached. It never means that a password is wrong. */
public final class CredentialServiceException extends RuntimeException {
    private final int status;

    CredentialServiceException(int status, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    /** Returns the HTTP status, or 0 if there was no answer. */
    public int status() {
        return status;
    }

    /** Returns whether the same request may succeed a little later. */
    public boolean isTemporary() {
        return status == 0 || status == 429 || status == 503;
    }
}
