package io.garblekit.circuit;

import io.garblekit.annotation.Internal;

/**
 * The rows that a loop visits, in order. Visit j lies in block j / {@code perBlock}, and blocks start {@code block} rows
 * apart. Within a block, the loop takes {@code run} rows and skips as many. That describes each layer of Batcher's networks.
 *
 * @param first the number of the first visit
 */
@Internal
public record Indices(int first, int count, int run, int perBlock, int block) {
    /** Returns the rows from 0 on, one after the other. */
    public static Indices upTo(int count) {
        return new Indices(0, count, 1, 1, 1);
    }

    public long rowOf(int visit) {
        int inBlock = visit % perBlock;
        return (long) (visit / perBlock) * block + (long) (inBlock / run) * 2 * run + inBlock % run;
    }
}
