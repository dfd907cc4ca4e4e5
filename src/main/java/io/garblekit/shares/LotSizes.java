package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * How some AND gates get their triples: from so many lots, each with {@code bucket} layers of {@code triples} leaky ones.
 * A triple is made of one leaky triple of each layer, and is bad only if a cheater has guessed at all of them.
 */
@Internal
public record LotSizes(int bucket, int triples, long lots) {
    /** A lot waits in memory until it is complete, with 96 bytes for each leaky triple. */
    private static final int MOST_LEAKY = 2_600_000;

    /** A long run is not cut into lots below this, since they would save nothing. */
    private static final int USUAL_LEAST = 1 << 16;

    private static final int SMALLEST_BUCKET = 3;
    private static final int LARGEST_BUCKET = 24;

    /** Returns the sizes with the fewest leaky triples that keep a cheater's chance within 2^-security. */
    public static LotSizes forGates(long gates, int security) {
        return IntStream.rangeClosed(SMALLEST_BUCKET, LARGEST_BUCKET)
                .filter(bucket -> leastTriples(bucket, security) <= mostTriples(bucket))
                .mapToObj(bucket -> cut(gates, bucket, (int) leastTriples(bucket, security)))
                .min(Comparator.comparingLong(LotSizes::leaky))
                .orElseThrow();
    }

    /** Returns the leaky triples of all lots. */
    public long leaky() {
        return lots * leakyPerLot();
    }

    public int leakyPerLot() {
        return bucket * triples;
    }

    /**
     * Returns the base-2 logarithm of a cheater's chance at a bad triple, over any number of lots. One lot gives it
     * 2^-B·n^(1−B), and it survives an attempt with probability at most 2^-B.
     */
    public double log2Risk() {
        return log2RiskOfOne(bucket) + (1 - bucket) * log2(triples);
    }

    static double leastTriples(int bucket, int security) {
        return Math.ceil(Math.pow(2, (security + log2RiskOfOne(bucket)) / (bucket - 1)));
    }

    private static LotSizes cut(long gates, int bucket, int least) {
        long lots = Math.max(gates / Math.max(least, USUAL_LEAST), divideUp(gates, mostTriples(bucket)));
        long each = lots == 0 ? 0 : divideUp(gates, lots);
        int triples = FreshShares.roundUp((int) Math.max(least, each));
        return new LotSizes(bucket, triples, divideUp(gates, triples));
    }

    private static int mostTriples(int bucket) {
        return MOST_LEAKY / bucket;
    }

    private static double log2RiskOfOne(int bucket) {
        return -log2(Math.pow(2, bucket) - 1);
    }

    private static long divideUp(long dividend, long divisor) {
        return (dividend + divisor - 1) / divisor;
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }
}
