package io.garblekit.kernel;

import io.garblekit.memory.Buffer;

/** Does linear algebra over GF(2) and GF(2^128). */
public interface LinearKernel {
    int MAX_MULTIPLIED_ROWS = 256;

    /** Transposes a bit matrix. Its rows and its columns number multiples of 128. */
    void transpose(Buffer matrix, int rows, Buffer transposed);

    /**
     * Adds to each of {@code sums} the inner product of one row of the matrix with the coefficients, in GF(2^128) modulo
     * x^128 + x^7 + x^2 + x + 1. Bit i of a block is the coefficient of x^i.
     */
    void gf128Sums(Buffer matrix, Buffer coefficients, Buffer sums);

    void xor(Buffer target, Buffer source);

    /**
     * XORs into each item of {@code target} whose bit is set, in constant time. An item is whole blocks. The source has
     * either as many items, or one that serves for all. It may be the target itself, which clears those items.
     */
    void xorWhere(Buffer target, Buffer source, Buffer bits, int items);

    /** XORs into each item of {@code target} the item of {@code source} that its public, 32-bit index names. */
    void xorGathered(Buffer target, Buffer source, Buffer indexes);

    /**
     * XORs into each row of {@code out} the rows of {@code in} that its row of the public bit matrix names. Those number
     * a multiple of 8, at most {@link #MAX_MULTIPLIED_ROWS}, and each is whole blocks.
     */
    void multiplyRows(Buffer matrix, Buffer in, int inRows, Buffer out);

    /** Sets each item of {@code target}, in constant time, to that of the pair's first half if its bit is 0, and else of the second. */
    void select(Buffer pair, Buffer bits, int items, Buffer target);

    /** Copies so many blocks, from every {@code sourceStep}-th of the source to every {@code targetStep}-th of the target. */
    void copyBlocks(Buffer source, int sourceStep, Buffer target, int targetStep, int count);

    /** Returns all ones if the two have the same size and bytes, and otherwise zero, in a time that depends on the sizes alone. */
    long equalityMask(Buffer first, Buffer second);
}
