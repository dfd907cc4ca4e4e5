package io.garblekit.protocol;

import io.garblekit.annotation.Internal;
import io.garblekit.security.HangUpException;
import io.garblekit.security.PeerException;

/** Keeps count of the challenges that a peer has seen and not answered, each of which was a free try at cheating. */
@FunctionalInterface
@Internal
public interface Challenges {
    /** For a protocol that is driven alone. */
    Challenges UNCOUNTED = Runnable::run;

    /** {@code requireGoodStanding} runs last before a challenge is counted and shown. */
    static Challenges of(HangUps hangUps, Runnable requireGoodStanding) {
        return steps -> {
            requireGoodStanding.run();
            hangUps.countDuring(steps);
        };
    }

    /** Counts one before the steps run, and takes it back if they all do. */
    void countDuring(Runnable steps);

    /** The steps show the peer this challenge, and check its answer. */
    default void reveal(String challenge, Runnable steps) {
        countDuring(() -> {
            try {
                steps.run();
            } catch (PeerException e) {
                throw new HangUpException(challenge, e);
            }
        });
    }
}
