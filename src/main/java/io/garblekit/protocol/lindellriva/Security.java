package io.garblekit.protocol.lindellriva;

import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.BucketFailure;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.cutandchoose.ParameterSearch;
import io.garblekit.security.InvalidInputException;
import java.util.OptionalInt;

/**
 * The statistical parameters. A cheater has four chances: a main bucket of only bad circuits, a recovery bucket half
 * bad, a false difference proof, and probing the evaluator's input. The last three get a margin, so that
 * all four together stay within 2^-bits at, or very near, the paper's number of circuits.
 */
record Security(int bits, Bound bound, Goal goal, OptionalInt bucket) {
    static final int DEFAULT_BITS = 40;

    private static final int MAX_BITS = 80;
    private static final int MARGIN = 8;

    /** The two cut-and-chooses of one batch. */
    record Sizes(CutSizes main, CutSizes recovery) {
        int executions() {
            return main.executions();
        }
    }

    Security {
        if (bits < DEFAULT_BITS || bits > MAX_BITS) {
            throw new InvalidInputException(
                    "security must be from " + DEFAULT_BITS + " to " + MAX_BITS + ", not " + bits);
        }
        if (bucket.orElse(1) < 1 || bucket.orElse(1) > ParameterSearch.MAX_BUCKET) {
            throw new InvalidInputException(
                    "bucket must be from 1 to " + ParameterSearch.MAX_BUCKET + ", not " + bucket.getAsInt());
        }
    }

    int splits() {
        return bits + MARGIN;
    }

    /** Learning anything takes this many probes, each of which is noticed half of the time. */
    int probeDistance() {
        return bits + MARGIN + 1;
    }

    Sizes sizes(int executions) {
        ParameterSearch main = new ParameterSearch(BucketFailure.ALL_BAD, bits, bound, executions);
        ParameterSearch recovery = new ParameterSearch(BucketFailure.HALF_BAD, bits + MARGIN, bound, executions);
        CutSizes mainSizes = bucket.isPresent() ? main.withBucket(bucket.getAsInt()) : main.best(goal);
        Sizes sizes = new Sizes(mainSizes, recovery.best(goal));
        while (log2Risk(sizes, bound) > -bits) {
            int more = sizes.main().circuits() + 1 + sizes.main().checked() / 4096;
            sizes = new Sizes(new CutSizes(executions, mainSizes.bucket(), more), sizes.recovery());
        }
        return sizes;
    }

    /** The base-2 logarithm of the chance that a cheater succeeds in any of the four ways. */
    double log2Risk(Sizes sizes, Bound over) {
        double others = StrictMath.pow(2, BucketFailure.HALF_BAD.log2Chance(sizes.recovery(), over))
                + StrictMath.pow(2, -splits())
                + StrictMath.pow(2, 1 - probeDistance());
        return BucketFailure.ALL_BAD.log2Chance(sizes.main(), over, others);
    }
}
