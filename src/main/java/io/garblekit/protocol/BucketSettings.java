package io.garblekit.protocol;

import io.garblekit.annotation.Internal;
import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.BucketFailure;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.cutandchoose.ParameterSearch;
import io.garblekit.ot.OtExtension;
import io.garblekit.ot.OtExtensions;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.Malicious;
import io.garblekit.security.StatisticalSecurity;
import java.util.OptionalInt;

/** The settings of a {@link BucketedProtocol}. An empty {@code bucket} leaves the size to the search. */
@Internal
public record BucketSettings(int security, Bound bound, Goal goal, OptionalInt bucket, OtExtension<Malicious> ot) {
    /** A fixed bucket size is kept while a margin multiplies its circuits by no more than this. */
    private static final int MOST_GROWTH = 4;

    public BucketSettings {
        ot.requireSecurity(StatisticalSecurity.require(security));
        if (bucket.orElse(1) < 1 || bucket.orElse(1) > ParameterSearch.MAX_BUCKET) {
            throw new InvalidInputException(
                    "bucket must be from 1 to " + ParameterSearch.MAX_BUCKET + ", not " + bucket.getAsInt());
        }
    }

    /** Returns statistical security 40 over the whole batch, with the fewest circuits. */
    public static BucketSettings defaults() {
        return new BucketSettings(
                StatisticalSecurity.MIN, Bound.BATCH, Goal.FEWEST_CIRCUITS, OptionalInt.empty(), OtExtensions.kos());
    }

    /**
     * Returns the sizes that keep the chance of a bucket without a good circuit within 2^-(bits + margin). A small fixed bucket
     * can make a margin cost any number of circuits, and the search then picks the size.
     */
    public CutSizes search(int bits, int margin, int executions) {
        ParameterSearch search = new ParameterSearch(BucketFailure.ALL_BAD, bits + margin, bound, executions);
        if (bucket.isEmpty()) {
            return search.best(goal);
        }
        CutSizes usual =
                new ParameterSearch(BucketFailure.ALL_BAD, bits, bound, executions).withBucket(bucket.getAsInt());
        return search.tryBucket(bucket.getAsInt())
                .filter(sizes -> sizes.circuits() <= MOST_GROWTH * usual.circuits())
                .orElseGet(() -> search.best(goal));
    }

    /** Checks more circuits, if need be, until that chance and a cheater's others together are within 2^-bits. */
    public CutSizes coverAlso(CutSizes sizes, double otherChance, int bits) {
        CutSizes enough = sizes;
        while (BucketFailure.ALL_BAD.log2Chance(enough, bound, otherChance) > -bits) {
            enough = new CutSizes(sizes.executions(), sizes.bucket(), enough.circuits() + 1 + enough.checked() / 4096);
        }
        return enough;
    }
}
