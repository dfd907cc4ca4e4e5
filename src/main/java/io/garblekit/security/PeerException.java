package io.garblekit.security;

import io.garblekit.annotation.Internal;

/** The peer is unreachable, unauthenticated, silent, gone, or on another job. */
public sealed class PeerException extends GarblekitException permits HangUpException {

    public PeerException(String message) {
        super(message, null);
    }

    public PeerException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Restores the thread's interrupt flag and describes the abandoned wait. */
    @Internal
    public static PeerException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new PeerException("interrupted while waiting for the peer", cause);
    }

    /** Makes text from the peer safe for a message or a log: printable ASCII only. */
    @Internal
    public static String printable(String fromPeer) {
        return fromPeer.replaceAll("[^ -~]", "?");
    }
}
