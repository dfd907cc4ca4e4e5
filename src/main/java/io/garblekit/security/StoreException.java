package io.garblekit.security;

/** Preprocessing was asked for that is not there, or has been spent. */
public final class StoreException extends GarblekitException {

    public StoreException(String message) {
        super(message, null);
    }
}
