package io.garblekit.primitive;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;

/**
 * The universal hash x ↦ H·x for a binary matrix H of 128 rows. It is linear: the hash of an XOR is the XOR of the hashes.
 * Inputs that were fixed before the seed collide with probability 2^-128. It is thread-safe.
 */
public final class MatrixHash {
    /** So many uniform input bits hide all the others: 2k + lg k, by Lemma 4 of shelat and Shen (2013). */
    public static final int HIDING_BITS = 263;

    private final Toolkit toolkit;
    private final Buffer columns;

    /** The matrix lives in the arena. */
    public MatrixHash(Toolkit toolkit, Domain domain, Buffer seed, int inputBits, Arena arena) {
        this.toolkit = toolkit;
        this.columns = toolkit.prg(domain, seed, arena).take(0, Math.multiplyExact(inputBits, Buffer.BLOCK), arena);
    }

    /** Returns the hash, which is one block. No bit affects the time. */
    public Buffer apply(Bits input, Arena arena) {
        try (Arena scratch = toolkit.arena()) {
            Buffer chosen = toolkit.xorWhere(scratch.take(columns.size()), columns, input);
            return arena.copyOf(toolkit.fold(chosen, input.length()));
        }
    }
}
