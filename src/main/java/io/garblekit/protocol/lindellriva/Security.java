package io.garblekit.protocol.lindellriva;

import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.BucketFailure;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.cutandchoose.ParameterSearch;
import io.garblekit.protocol.BucketSettings;
import io.garblekit.security.StatisticalSecurity;

/**
 * The statistical parameters. A cheater has four chances: a main bucket of only bad circuits, a recovery bucket half bad, a
 * false difference proof, and probing the evaluator's input. The last three get extra bits, so that all four together stay
 * within 2^-bits at, or very near, the paper's number of circuits. The margin pays for the garbler's hang-ups.
 */
record Security(BucketSettings settings, int margin) {
    private static final int EXTRA_BITS = 8;

    /** The two cut-and-chooses of one batch. */
    record Sizes(CutSizes main, CutSizes recovery) {
        int executions() {
            return main.executions();
        }
    }

    Security withMargin(int bits) {
        return new Security(settings, bits);
    }

    int splits() {
        return bits() + EXTRA_BITS;
    }

    int probeDistance() {
        return StatisticalSecurity.probeDistance(settings.security());
    }

    Sizes sizes(int executions) {
        CutSizes main = settings.search(settings.security(), margin, executions);
        CutSizes recovery = new ParameterSearch(
                        BucketFailure.HALF_BAD, bits() + EXTRA_BITS, settings.bound(), executions)
                .best(settings.goal());
        return new Sizes(settings.coverAlso(main, otherChances(recovery, settings.bound()), bits()), recovery);
    }

    /** Returns the base-2 logarithm of the chance that a cheater succeeds in any of the four ways. */
    double log2Risk(Sizes sizes, Bound over) {
        return BucketFailure.ALL_BAD.log2Chance(sizes.main(), over, otherChances(sizes.recovery(), over));
    }

    private int bits() {
        return settings.security() + margin;
    }

    /**
     * A garbler cannot tell that a probe will fail, and one that fails is a failed check. So hang-ups give it no more
     * probes: the encoding stays as it is, and the margin shares out that one chance among all tries.
     */
    private double otherChances(CutSizes recovery, Bound over) {
        return StrictMath.pow(2, BucketFailure.HALF_BAD.log2Chance(recovery, over))
                + StrictMath.pow(2, -splits())
                + StrictMath.pow(2, 1 - probeDistance() - margin);
    }
}
