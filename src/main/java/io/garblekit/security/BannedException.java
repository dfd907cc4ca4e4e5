package io.garblekit.security;

/** The store has the peer down for a failed check, or for too many hang-ups. Only an operator can lift that. */
public final class BannedException extends GarblekitException {
    public BannedException(String message) {
        super(message, null);
    }
}
