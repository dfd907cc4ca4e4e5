package io.garblekit.psi;

import io.garblekit.security.WeaklyMalicious;

/**
 * The protocols of Rindal and Rosulek (2016). Neither is fully secure against a cheating sender, which can make a match
 * depend on the receiver's item in ways that no set explains. That is harmless only if the items are unpredictable.
 */
public final class SetIntersections {
    private SetIntersections() {}

    /** Returns the protocol of Figure 13, which takes three rounds, and a block for each pair of items. */
    public static TwoPhasePsi<WeaklyMalicious> synchronous() {
        return new SyncPsi();
    }

    /** Returns the protocol of Figure 14, which takes two rounds, and two blocks for each bit of each pair of items. */
    public static TwoPhasePsi<WeaklyMalicious> asynchronous() {
        return new AsyncPsi();
    }
}
