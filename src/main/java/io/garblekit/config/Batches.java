package io.garblekit.config;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.circuit.Port;
import io.garblekit.security.InvalidInputException;
import java.util.Collections;

/** How many rows are computed at a time. */
public final class Batches {
    public static final int LARGEST = 16_384;

    private static final int USUAL = 1024;
    private static final long MEMORY_BYTES = 1L << 30;
    private static final long VALUE_BITS = 1L << 26;
    private static final long MOST_VALUE_BITS = 1L << 30;

    /** The plan must not use this machine's threads, since the peer may have another number. */
    private static final PartyOptions USUAL_PARTY = PartyOptions.defaults().withThreads(2);

    private Batches() {}

    /** It depends on the job alone, so that all parties come to the same. */
    public static int usualFor(Job job) {
        int batch = USUAL;
        while (batch > 1 && !fits(job, batch)) {
            batch /= 2;
        }
        return batch;
    }

    /** Returns the batch, or refuses one that is out of range or that the protocol cannot run. */
    public static int require(Job job, int batch) {
        InvalidInputException.unless(
                batch >= 1 && batch <= LARGEST, "a batch has 1 to " + LARGEST + " rows, not " + batch);
        if (bitsInRow(job) * batch > MOST_VALUE_BITS) {
            throw new InvalidInputException("the values of a batch have at most 2^30 bits; give --batch at most "
                    + MOST_VALUE_BITS / bitsInRow(job));
        }
        job.plan(batch);
        return batch;
    }

    private static long bitsInRow(Job job) {
        return (long) Port.totalWidth(job.circuit().inputs())
                + Port.totalWidth(job.circuit().outputs());
    }

    private static boolean fits(Job job, int batch) {
        try {
            return bitsInRow(job) * batch <= VALUE_BITS
                    && Collections.max(job.plan(batch, USUAL_PARTY).memoryBytes()) <= MEMORY_BYTES;
        } catch (InvalidInputException beyondALimit) {
            return false;
        }
    }
}
