package io.garblekit.testing;

import io.garblekit.protocol.spi.HangUps;

/** Lets the tests of other packages count a cut without running a protocol. */
public final class OpenCuts {
    private OpenCuts() {}

    public static void during(HangUps hangUps, Runnable steps) {
        hangUps.countCut(HangUps.MAX_MARGIN, () -> {}, () -> {}, steps);
    }
}
