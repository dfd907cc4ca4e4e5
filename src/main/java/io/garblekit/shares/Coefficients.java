package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;

/**
 * The random χ of a check, which compares Σ χ·block over GF(2^128) in place of the blocks themselves. Its seed must stay
 * unknown to a party until that party's blocks are fixed.
 */
@Internal
public final class Coefficients {
    private Coefficients() {}

    /** Returns those of so many blocks, from this one on. */
    public static Buffer of(Prg prg, long first, int count, Arena arena) {
        Buffer coefficients = arena.takeDirty(count * Buffer.BLOCK);
        coefficients.wipe();
        prg.xorInto(0, first * Buffer.BLOCK, coefficients);
        return coefficients;
    }
}
