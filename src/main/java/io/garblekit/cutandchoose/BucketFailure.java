package io.garblekit.cutandchoose;

/** What a cheater needs in one bucket, and its best chance of getting that past the check. */
public enum BucketFailure {
    /** Every circuit is bad: Lemma 2.2 of Lindell and Riva (2015). */
    ALL_BAD,
    /** At least half are bad, by the exact hypergeometric tail. */
    HALF_BAD,
    /** At least half are bad, by the looser Lemma 2.3, with t starting at half the bucket and not at all of it. */
    HALF_BAD_BY_LEMMA;

    private static final double LN_2 = StrictMath.log(2);

    /** The base-2 logarithm of the chance, for the best number t of bad circuits. */
    public double log2Chance(CutSizes sizes, Bound bound) {
        // Both factors are log-concave in t, so their product has a single peak.
        int low = badNeeded(sizes.bucket());
        int high = sizes.evaluated();
        while (high - low > 2) {
            int third = (high - low) / 3;
            if (lnChance(sizes, low + third) < lnChance(sizes, high - third)) {
                low += third;
            } else {
                high -= third;
            }
        }
        double best = Double.NEGATIVE_INFINITY;
        for (int bad = low; bad <= high; bad++) {
            best = Math.max(best, lnChance(sizes, bad));
        }
        return (best + (bound == Bound.BATCH ? StrictMath.log(sizes.executions()) : 0)) / LN_2;
    }

    private int badNeeded(int bucket) {
        return this == ALL_BAD ? bucket : (bucket + 1) / 2;
    }

    private double lnChance(CutSizes sizes, int bad) {
        int evaluated = sizes.evaluated();
        int bucket = sizes.bucket();
        double escapes = Binomials.ln(evaluated, bad) - Binomials.ln(sizes.circuits(), bad);
        if (this == HALF_BAD_BY_LEMMA) {
            return escapes + (bucket - 1) * LN_2 + badNeeded(bucket) * StrictMath.log((double) bad / evaluated);
        }
        return escapes + Binomials.lnTail(evaluated, bad, bucket, badNeeded(bucket));
    }
}
