package io.garblekit.cutandchoose;

import io.garblekit.annotation.Internal;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** What a cheater needs in one bucket, and its best chance of getting that past the check. */
public enum BucketFailure {
    /** Every circuit is bad: Lemma 2.2 of Lindell and Riva (2015). */
    ALL_BAD,
    /** At least half are bad, by the exact hypergeometric tail. */
    HALF_BAD,
    /** At least half are bad, by the looser Lemma 2.3, with t starting at half the bucket and not at all of it. */
    HALF_BAD_BY_LEMMA;

    private static final double LN_2 = StrictMath.log(2);

    /** Returns the base-2 logarithm of the chance, for the best number t of bad circuits. */
    public double log2Chance(CutSizes sizes, Bound bound) {
        double best = peak(badNeeded(sizes.bucket()), sizes.evaluated(), bad -> lnChance(sizes, bad));
        return (best + (bound == Bound.BATCH ? StrictMath.log(sizes.executions()) : 0)) / LN_2;
    }

    /** Returns the base-2 logarithm of a bound on the chance that two or more buckets of a batch hold only bad circuits. */
    @Internal
    public static double log2ChanceOfTwoAllBad(CutSizes sizes) {
        if (sizes.executions() < 2) {
            return Double.NEGATIVE_INFINITY;
        }
        int both = 2 * sizes.bucket();
        double best = peak(
                both,
                sizes.evaluated(),
                bad -> lnEscapes(sizes, bad) + Binomials.lnTail(sizes.evaluated(), bad, both, both));
        return (best + Binomials.ln(sizes.executions(), 2)) / LN_2;
    }

    /**
     * Returns that logarithm for a cheater who has other attacks too, which succeed with probability {@code otherChance}
     * together. They help only if its bad circuits escape the check, so the chances add up to less than their sum.
     */
    public double log2Chance(CutSizes sizes, Bound bound, double otherChance) {
        double buckets = bound == Bound.BATCH ? sizes.executions() : 1;
        double best = otherChance;
        // Steps of one part in 4096 are too fine to miss anything of a curve this smooth.
        for (int bad = badNeeded(sizes.bucket()); bad <= sizes.evaluated(); bad += 1 + bad / 4096) {
            double escapes = StrictMath.exp(lnEscapes(sizes, bad));
            if (escapes * (buckets + otherChance) < best) {
                break;
            }
            best = Math.max(best, buckets * StrictMath.exp(lnChance(sizes, bad)) + escapes * otherChance);
        }
        return StrictMath.log(best) / LN_2;
    }

    /** Escaping the check and filling a bucket are both log-concave in t, so their product has a single peak. */
    private static double peak(int fewest, int most, IntToDoubleFunction lnChance) {
        int low = fewest;
        int high = most;
        while (high - low > 2) {
            int third = (high - low) / 3;
            if (lnChance.applyAsDouble(low + third) < lnChance.applyAsDouble(high - third)) {
                low += third;
            } else {
                high -= third;
            }
        }
        return IntStream.rangeClosed(low, high).mapToDouble(lnChance).max().orElse(Double.NEGATIVE_INFINITY);
    }

    private static double lnEscapes(CutSizes sizes, int bad) {
        return Binomials.ln(sizes.evaluated(), bad) - Binomials.ln(sizes.circuits(), bad);
    }

    private int badNeeded(int bucket) {
        return this == ALL_BAD ? bucket : (bucket + 1) / 2;
    }

    private double lnChance(CutSizes sizes, int bad) {
        int evaluated = sizes.evaluated();
        int bucket = sizes.bucket();
        double escapes = lnEscapes(sizes, bad);
        if (this == HALF_BAD_BY_LEMMA) {
            return escapes + (bucket - 1) * LN_2 + badNeeded(bucket) * StrictMath.log((double) bad / evaluated);
        }
        return escapes + Binomials.lnTail(evaluated, bad, bucket, badNeeded(bucket));
    }
}
