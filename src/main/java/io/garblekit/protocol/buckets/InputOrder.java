package io.garblekit.protocol.buckets;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;

/**
 * How a circuit's seed gives its mask: the secret order of the commitments to the garbler's input labels. Each protocol
 * has its own way to prove how the masks of a bucket differ, and so that all its circuits get one input.
 */
public interface InputOrder {
    /** Returns one bit for each bit of the garbler's input, chosen or random. */
    Bits mask(SeededCopy copy);

    /** Returns what the proof adds to a circuit's header. */
    int commitmentBytes();

    void commit(SeededCopy copy, Buffer commitments);
}
