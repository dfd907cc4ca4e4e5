package io.garblekit.security;

/**
 * The peer vanished after it had seen a challenge. It may have crashed, or it may have left instead of being caught. The
 * party's store counts that, or else its options do, and later batches are sized to pay for it. So try again with the
 * same store or options.
 */
public final class HangUpException extends PeerException {
    public HangUpException(String challenge, PeerException cause) {
        super(
                "the peer stopped after it had seen " + challenge + ", which counts as a hang-up: "
                        + cause.getMessage(),
                cause);
    }
}
