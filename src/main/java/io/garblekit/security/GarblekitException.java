package io.garblekit.security;

import org.jspecify.annotations.Nullable;

/** A failure whose message names the cause and holds no secret. */
public abstract sealed class GarblekitException extends RuntimeException
        permits CheatingException, InvalidInputException, PeerException, StoreException {

    GarblekitException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
