package io.garblekit.ot;

import io.garblekit.memory.Buffer;

/**
 * One side of a source of correlated OTs. The sender gets rows q, and the receiver q, or q XOR Δ where its choice is 1. Counts are
 * multiples of 128.
 */
interface Correlator extends AutoCloseable {
    /** The sender has no choices. */
    void fill(Buffer rows, Buffer choices);

    @Override
    void close();
}
