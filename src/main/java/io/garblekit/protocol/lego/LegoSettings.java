package io.garblekit.protocol.lego;

import io.garblekit.ot.OtExtension;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.security.Malicious;
import io.garblekit.security.StatisticalSecurity;

/**
 * The settings, and how they share out a cheater's chance. Opening a commitment falsely takes guessing s + 1 watched
 * positions, which is half of 2^-s. Step 10 gets extra bits, and bad buckets get what is left.
 */
record LegoSettings(int security, boolean batchesOpenings, int slab, OtExtension<Malicious> ot) {
    private static final int EXTRA_CHECKS = 8;
    private static final int EXTRA_EXTRACTION_BITS = 24;
    private static final double SHARE_OF_BUCKETS = 0.49;

    /** In a slab, an input takes about as much room as so many gates. */
    private static final int INPUT_WEIGHT = 3;

    LegoSettings {
        ot.requireSecurity(security);
    }

    /** Returns how many OTs step 10 checks. */
    int deltaChecks() {
        return security + EXTRA_CHECKS;
    }

    /** Each slab draws a matrix of its own, and their chances of being poor add up. */
    int extractionSecurity() {
        return security + EXTRA_EXTRACTION_BITS;
    }

    /**
     * Returns the sizes of equal slabs that together make the amount, when so many calls share one bound. The margin leaves the
     * commitments alone: a garbler never learns which positions are watched, so hanging up gives it no second guess.
     */
    Slabs slabsFor(Stock amount, long calls, int margin) {
        long count = Math.max(1, Trays.needed(weight(amount), slabWeightAt(security + margin)));
        Stock each = Trays.roundUp(new Stock(
                Trays.needed(amount.gates(), count),
                Trays.needed(amount.inputs(), count),
                Trays.needed(amount.outputs(), count)));
        double budget = SHARE_OF_BUCKETS * Math.scalb(1.0, -security - margin) / count / calls;
        return new Slabs(
                count,
                new SlabSizes(each, Buckets.search(each.gates(), each.inputs(), budget), deltaChecks() + margin));
    }

    record Slabs(long count, SlabSizes each) {}

    double log2Risk(double badBuckets) {
        return Math.log(badBuckets + Math.scalb(1.0, -security - 1) + Math.scalb(1.0, -deltaChecks())) / Math.log(2);
    }

    int executionsPerSlab(Computation computation) {
        Stock each = Trays.of(computation);
        return weight(each) <= slabWeight() ? (int) (slabWeight() / Math.max(1, weight(each))) : 0;
    }

    /** Returns the most gates of a slab. */
    int slabWeight() {
        return slabWeightAt(security);
    }

    /** Larger buckets and commitments must still fit one buffer. */
    private int slabWeightAt(int bits) {
        if (bits <= 48) {
            return slab;
        }
        return Math.min(slab, bits <= StatisticalSecurity.MAX ? 1 << 19 : 1 << 18);
    }

    private static long weight(Stock amount) {
        return amount.gates() + INPUT_WEIGHT * amount.inputs() + amount.outputs() / 8;
    }
}
