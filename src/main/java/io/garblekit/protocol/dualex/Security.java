package io.garblekit.protocol.dualex;

import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.BucketFailure;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.protocol.BucketSettings;
import io.garblekit.psi.PsiSizes;
import io.garblekit.security.StatisticalSecurity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The statistical parameters. A bucket of only bad circuits leaks one bit, and κb bounds that by Lemma 1. For anything more a
 * cheater needs a second such bucket, or must probe an encoded input or guess a reconciliation value. κs bounds the last two
 * together. {@code askedLeakBits} is κb as it was set, by which a store finds its batches.
 */
record Security(BucketSettings settings, int askedLeakBits) {
    /** 20 bits for the guesses in the largest batch, one for the two directions, and three to spare. */
    private static final int EXTRA_ITEM_BITS = 24;

    /** Probing succeeds with 2^-(κs + 8), so a still rarer bad bucket would buy nothing. */
    int leakBits() {
        return Math.min(askedLeakBits, probeDistance() - 1);
    }

    boolean allowsLikelierLeak() {
        return askedLeakBits < settings.security();
    }

    CutSizes sizes(int executions) {
        return sizes(executions, 0);
    }

    /**
     * All chances together stay within κs too, unless the leak is allowed to be likelier. Hanging up at the cut gives no
     * more probes or guesses, so the margin shares out their chance among all tries, and leaves their sizes alone.
     */
    CutSizes sizes(int executions, int margin) {
        CutSizes sizes = settings.search(leakBits(), margin, executions);
        return allowsLikelierLeak()
                ? sizes
                : settings.coverAlso(sizes, Math.scalb(otherChances(sizes), -margin), settings.security() + margin);
    }

    int probeDistance() {
        return StatisticalSecurity.probeDistance(settings.security());
    }

    /** Each of a cheater's B guesses is compared with B items. */
    PsiSizes reconciliation(int bucket) {
        int log2Bucket = Integer.SIZE - Integer.numberOfLeadingZeros(bucket - 1);
        return new PsiSizes(bucket, settings.security() + 2 * log2Bucket + EXTRA_ITEM_BITS);
    }

    Map<String, Double> risks(CutSizes sizes) {
        Map<String, Double> risks = new LinkedHashMap<>();
        risks.put("per-execution", log2Risk(sizes, Bound.EXECUTION));
        risks.put("per-batch", log2Risk(sizes, Bound.BATCH));
        risks.put("beyond-one-bit", log2RiskBeyondOneBit(sizes));
        return risks;
    }

    List<String> inWords(CutSizes sizes) {
        List<String> notes = new ArrayList<>();
        notes.add(String.format(
                Locale.ROOT,
                "With probability up to 2^%.1f in this batch, a cheater learns a bit that it should not: the answer to one"
                        + " yes-or-no question of its choice about the other party's input, for each execution that it"
                        + " hits. If the answer is no, the run aborts. That never makes an output wrong.",
                log2Risk(sizes, Bound.BATCH)));
        if (allowsLikelierLeak()) {
            notes.add("leak-security = " + askedLeakBits + " allows that leak more often than security = "
                    + settings.security() + " would. Accept it only if one bit about an input does little harm.");
        }
        if (leakBits() < askedLeakBits) {
            notes.add("leak-security = " + askedLeakBits + " is sized as " + leakBits()
                    + ", since a cheater's other chances are no rarer than that at security = "
                    + settings.security() + ". Raise security for more.");
        }
        return notes;
    }

    /** Returns a cheater's whole chance. The sum over the buckets can exceed one. */
    private double log2Risk(CutSizes sizes, Bound over) {
        return Math.min(0, BucketFailure.ALL_BAD.log2Chance(sizes, over, otherChances(sizes)));
    }

    private double log2RiskBeyondOneBit(CutSizes sizes) {
        double twoBadBuckets = Math.pow(2, BucketFailure.log2ChanceOfTwoAllBad(sizes));
        return Math.min(log2Risk(sizes, Bound.BATCH), Math.log(twoBadBuckets + otherChances(sizes)) / Math.log(2));
    }

    /** Returns the chance of probing or guessing, over the whole batch. */
    private double otherChances(CutSizes sizes) {
        double guesses = 2.0 * sizes.executions() * sizes.bucket() * sizes.bucket();
        return Math.scalb(guesses, -reconciliation(sizes.bucket()).itemBits()) + Math.scalb(1.0, 1 - probeDistance());
    }
}
