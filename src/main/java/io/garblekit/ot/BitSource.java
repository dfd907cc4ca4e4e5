package io.garblekit.ot;

import io.garblekit.memory.Buffer;

/** Where the bits of SoftSpoken's receiver come from. */
enum BitSource {
    /** The receiver gives them. */
    CHOSEN,
    /** They are the first chunk's sum, which then needs no correction. */
    RANDOM,
    /** They are random, and replace the MACs' lowest bits. That is right only for a Δ whose lowest bit is 1. */
    IN_LOWEST_BITS;

    Buffer sentPartOf(Buffer corrections, int rowBytes) {
        return this == CHOSEN ? corrections : corrections.slice(rowBytes, corrections.size() - rowBytes);
    }
}
