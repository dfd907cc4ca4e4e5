package io.garblekit.protocol.dualex;

import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.BucketFailure;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.protocol.BucketSettings;
import io.garblekit.protocol.StatisticalSecurity;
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
    /** 20 bits for the guesses in the largest batch, one for the two directions, and three to spare. */
    private static final int GUESS_MARGIN = 24;

    CutSizes sizes(int executions) {
        CutSizes sizes = settings.search(leakBits, executions);
        // All chances together stay within κs too, unless the leak is allowed to be likelier.
        return leakBits < settings.security()
                ? sizes
                : settings.coverAlso(sizes, chanceOfMore(sizes), settings.security());
    }

    int probeDistance() {
        return StatisticalSecurity.probeDistance(settings.security());
    }

    /** Each of a cheater's B guesses is compared with B items. */
    PsiSizes reconciliation(int bucket) {
        int log2Bucket = Integer.SIZE - Integer.numberOfLeadingZeros(bucket - 1);
        return new PsiSizes(bucket, settings.security() + 2 * log2Bucket + GUESS_MARGIN);
    }

    Map<String, Double> risks(CutSizes sizes) {
        Map<String, Double> risks = new LinkedHashMap<>();
        risks.put("per-execution", log2Risk(sizes, Bound.EXECUTION));
        risks.put("per-batch", log2Risk(sizes, Bound.BATCH));
        risks.put("beyond-one-bit", Math.log(chanceOfMore(sizes)) / Math.log(2));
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
        if (leakBits < settings.security()) {
            notes.add("leak-security = " + leakBits + " allows that leak more often than security = "
                    + settings.security() + " would. Accept it only if one bit about an input does little harm.");
        }
        return notes;
    }

    /** A cheater's whole chance. The sum over the buckets can exceed one. */
    private double log2Risk(CutSizes sizes, Bound over) {
        return Math.min(0, BucketFailure.ALL_BAD.log2Chance(sizes, over, chanceOfMore(sizes)));
    }

    /** Over the whole batch. */
    private double chanceOfMore(CutSizes sizes) {
        double guesses = 2.0 * sizes.executions() * sizes.bucket() * sizes.bucket();
        return Math.scalb(guesses, -reconciliation(sizes.bucket()).itemBits()) + Math.scalb(1.0, 1 - probeDistance());
    }
}
