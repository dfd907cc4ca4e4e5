package io.garblekit.protocol.dualex;

import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.BucketFailure;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.protocol.BucketSettings;
import io.garblekit.psi.PsiSizes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The statistical parameters. A bucket of only bad circuits leaks one bit, and κb bounds that by Lemma 1. For anything
 * more a cheater must probe an encoded input or guess a reconciliation value, and κs bounds those together.
 */
record Security(BucketSettings settings, int leakBits) {
    private static final int PROBE_MARGIN = 8;

    /** 20 bits for the guesses in the largest batch, one for the two directions, and three to spare. */
    private static final int GUESS_MARGIN = 24;

    CutSizes sizes(int executions) {
        return settings.search(leakBits, executions);
    }

    /** Learning anything takes this many probes, each of which is noticed half of the time. */
    int probeDistance() {
        return settings.security() + PROBE_MARGIN + 1;
    }

    /** Each of a cheater's B guesses is compared with B items. */
    PsiSizes reconciliation(int bucket) {
        int log2Bucket = Integer.SIZE - Integer.numberOfLeadingZeros(bucket - 1);
        return new PsiSizes(bucket, settings.security() + 2 * log2Bucket + GUESS_MARGIN);
    }

    Map<String, Double> risks(CutSizes sizes) {
        double guesses = 2.0 * sizes.executions() * sizes.bucket() * sizes.bucket();
        double more =
                Math.scalb(guesses, -reconciliation(sizes.bucket()).itemBits()) + Math.scalb(1.0, 1 - probeDistance());
        Map<String, Double> risks = new LinkedHashMap<>();
        risks.put("per-execution", BucketFailure.ALL_BAD.log2Chance(sizes, Bound.EXECUTION));
        risks.put("per-batch", log2LeakPerBatch(sizes));
        risks.put("beyond-one-bit", Math.log(more) / Math.log(2));
        return risks;
    }

    List<String> inWords(CutSizes sizes) {
        List<String> notes = new ArrayList<>();
        notes.add(String.format(
                Locale.ROOT,
                "With probability up to 2^%.1f in this batch, a cheater learns a bit that it should not: the answer to one"
                        + " yes-or-no question of its choice about the other party's input, for each execution that it"
                        + " hits. If the answer is no, the run aborts. That never makes an output wrong.",
                log2LeakPerBatch(sizes)));
        if (leakBits < settings.security()) {
            notes.add("leak-security = " + leakBits + " allows that leak more often than security = "
                    + settings.security() + " would. Accept it only if one bit about an input does little harm.");
        }
        return notes;
    }

    /** The sum over the buckets can exceed one. */
    private static double log2LeakPerBatch(CutSizes sizes) {
        return Math.min(0, BucketFailure.ALL_BAD.log2Chance(sizes, Bound.BATCH));
    }
}
