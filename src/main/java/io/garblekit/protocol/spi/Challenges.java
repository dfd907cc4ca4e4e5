package io.garblekit.protocol.spi;

import io.garblekit.protocol.common.LastRounds;
import io.garblekit.protocol.common.Margin;
import io.garblekit.security.HangUpException;
import io.garblekit.security.PeerException;

/**
 * Where one connection counts the challenges that its peer has seen: through a {@link Margin}, or {@link LastRounds}.
 *
 * @param requireGoodStanding runs last before a cut is shown
 */
public record Challenges(HangUps hangUps, Runnable requireGoodStanding) {
    /** What this party would ask for if it began a batch. */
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
