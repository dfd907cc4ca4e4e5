package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.config.Batches;
import io.garblekit.memory.MemoryBudget;
import io.garblekit.security.InvalidInputException;
import java.util.Collections;
import java.util.List;

/** Tells which batches this JVM can prepare in memory, for the parties that this process plays. */
record BatchMemory(Job job, PartyOptions options, List<String> parties) {
    /** The connections' buffers and the circuits' code take their part before the first batch does. */
    private static final long SPARE = 32 << 20;

    /** The refusal advises a batch that fits, if there is one. */
    void require(int executions) {
        try {
            MemoryBudget.OFF_HEAP.require(ownBytes(planned(executions)));
        } catch (InvalidInputException e) {
            int part = largestPartOf(Math.min(executions, Batches.usualFor(job)));
            throw part == executions || !fits(part)
                    ? e
                    : new InvalidInputException(
                            e.getMessage() + ". To run them in parts, give all parties --batch " + part, e);
        }
    }

    /** Halves the batch until it fits, or has one execution. */
    int largestPartOf(int batch) {
        int part = batch;
        while (part > 1 && !fits(part)) {
            part = (part + 1) / 2;
        }
        return part;
    }

    /** A peer's role may need more than ours, and its JVM is often as large. */
    private boolean fits(int executions) {
        try {
            List<Long> bytes = planned(executions);
            return MemoryBudget.OFF_HEAP.fits(Math.max(ownBytes(bytes), Collections.max(bytes)) + SPARE);
        } catch (InvalidInputException beyondALimit) {
            return false;
        }
    }

    private List<Long> planned(int executions) {
        return job.plan(executions, options).memoryBytes();
    }

    private long ownBytes(List<Long> byRole) {
        return parties.stream()
                .mapToLong(party -> byRole.get(job.parties().indexOf(party)))
                .sum();
    }
}
