package io.garblekit.service;

import io.garblekit.security.InvalidInputException;

/**
 * When a pool refills, and how many requests may wait. It starts when fewer than {@code low} executions are ready, and goes on
 * while another batch fits below {@code high}. Larger batches are cheaper for each execution, but an empty pool waits longer
 * for them.
 */
public record PoolSizes(int low, int high, int batch, int waiting) {
    public static final PoolSizes DEFAULT = new PoolSizes(256, 1024, 256, 1024);

    public PoolSizes {
        if (low < 1 || batch < 1 || waiting < 1 || (long) low + batch > high) {
            throw new InvalidInputException(
                    "a pool's sizes are at least 1, and its high mark at least its low mark plus a batch");
        }
    }
}
