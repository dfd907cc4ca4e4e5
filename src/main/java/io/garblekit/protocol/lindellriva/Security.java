package io.garblekit.protocol.lindellriva;

import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.BucketFailure;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.cutandchoose.ParameterSearch;
import io.garblekit.protocol.BucketSettings;
import io.garblekit.protocol.StatisticalSecurity;

/**
 * The statistical parameters. A cheater has four chances: a main bucket of only bad circuits, a recovery bucket half
 * bad, a false difference proof, and probing the evaluator's input. The last three get a margin, so that
 * all four together stay within 2^-bits at, or very near, the paper's number of circuits.
 */
record Security(BucketSettings settings) {
    private static final int MARGIN = 8;

    /** The two cut-and-chooses of one batch. */
    record Sizes(CutSizes main, CutSizes recovery) {
        int executions() {
            return main.executions();
        }
    }

    int splits() {
        return settings.security() + MARGIN;
    }

    int probeDistance() {
        return StatisticalSecurity.probeDistance(settings.security());
    }

    Sizes sizes(int executions) {
        int bits = settings.security();
        CutSizes main = settings.search(bits, executions);
        CutSizes recovery = new ParameterSearch(BucketFailure.HALF_BAD, bits + MARGIN, settings.bound(), executions)
                .best(settings.goal());
        return new Sizes(settings.coverAlso(main, otherChances(recovery, settings.bound()), bits), recovery);
    }

    /** The base-2 logarithm of the chance that a cheater succeeds in any of the four ways. */
    double log2Risk(Sizes sizes, Bound over) {
        return BucketFailure.ALL_BAD.log2Chance(sizes.main(), over, otherChances(sizes.recovery(), over));
    }

    private double otherChances(CutSizes recovery, Bound over) {
        return StrictMath.pow(2, BucketFailure.HALF_BAD.log2Chance(recovery, over))
                + StrictMath.pow(2, -splits())
                + StrictMath.pow(2, 1 - probeDistance());
    }
}
