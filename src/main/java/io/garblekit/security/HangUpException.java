package io.garblekit.security;

/**
 * The peer vanished after it had seen a challenge. It may have crashed, or it may have left instead of being caught:
 * every retry gives a cheater another try. Count these, and stop after a few.
 */
public final class HangUpException extends PeerException {

    public HangUpException(String challenge, PeerException cause) {
        super(
                "the peer stopped after it had seen " + challenge + ", as a cheater would, so do not keep retrying: "
                        + cause.getMessage(),
                cause);
    }
}
