package io.garblekit.protocol.spi;

import io.garblekit.security.HangUpException;
import io.garblekit.security.PeerException;

/** Counts the challenges that one connection's peer has seen. {@code requireNotBanned} runs last before a cut is shown. */
public record Challenges(HangUps hangUps, Runnable requireNotBanned) {
    /** Returns what this party would ask for if it began a batch. */
    public int nextMargin() {
        return hangUps.nextMargin();
    }

    /** The steps show the peer this challenge, and check its answer. */
    public static void show(String challenge, Runnable steps) {
        try {
            steps.run();
        } catch (PeerException e) {
            throw new HangUpException(challenge, e);
        }
    }
}
