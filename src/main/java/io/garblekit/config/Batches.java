package io.garblekit.config;

import io.garblekit.Job;
import io.garblekit.circuit.Port;
import io.garblekit.security.InvalidInputException;
import java.util.Collections;

/** How many rows are computed at a time. */
public final class Batches {
    public static final int LARGEST = 16_384;

    private static final int USUAL = 1024;
    private static final long MEMORY_BYTES = 1L << 30;
    private static final long VALUE_BITS = 1L << 26;

    private Batches() {}

    /** It depends on the job alone, so that all parties come to the same. */
    public static int usualFor(Job job) {
        int batch = USUAL;
        while (batch > 1 && !fits(job, batch)) {
            batch /= 2;
        }
        return batch;
    }

    /** Also refuses a batch that the protocol cannot run. */
    public static int require(Job job, int batch) {
        if (batch < 1 || batch > LARGEST) {
            throw new InvalidInputException("a batch has 1 to " + LARGEST + " rows, not " + batch);
        }
        job.plan(batch);
        return batch;
    }

    private static boolean fits(Job job, int batch) {
        long bits = (long) Port.totalWidth(job.circuit().inputs())
                + Port.totalWidth(job.circuit().outputs());
        try {
            return bits * batch <= VALUE_BITS && Collections.max(job.plan(batch).memoryBytes()) <= MEMORY_BYTES;
        } catch (InvalidInputException beyondALimit) {
            return false;
        }
    }
}
