package io.garblekit.ot;

import io.garblekit.memory.Buffer;

/** One side of a source of correlated OTs, in multiples of 128. The sender gets q, and the receiver q, or q XOR Δ for a 1. */
interface Correlator extends AutoCloseable {
    /** The sender has no choices. */
    void fill(Buffer rows, Buffer choices);

    @Override
    void close();
}
