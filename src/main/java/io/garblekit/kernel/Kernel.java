package io.garblekit.kernel;

import io.garblekit.circuit.Segment;
import io.garblekit.memory.Buffer;

/**
 * The loops that do the work, thousands of items a call. All implementations agree byte for byte and are thread-safe.
 * The buffers' sizes give the number of items; sizes that do not fit each other throw {@link IllegalArgumentException}.
 * Outputs must not overlap inputs. Packed bits are as in {@link io.garblekit.memory.Bits}.
 */
public interface Kernel {
    /** How many copies of a circuit move through a segment together. */
    int LANES = 4;
    /** A garbled AND gate: the generator's half, then the evaluator's. */
    int TABLE_BYTES = 32;

    /** A LEGO gate: its hash key, the solders of its two inputs, its two half-gates, and the shift of its output. */
    int GATE_BLOCKS = 6;

    /** A wire authenticator: its hash key, its solder, and the hashes of the labels of colour 0 and 1. */
    int AUTHENTICATOR_BLOCKS = 4;

    int MAX_BUCKET = 32;
    int MAX_MULTIPLIED_ROWS = 256;
    int DIGEST_BYTES = 32;
    int PREFIX_BYTES = 64;

    /** {@link #garble}, {@link #evaluate} or {@link #audit}. */
    interface Gates {
        void run(Segment segment, Buffer labels, Buffer hashKeys, long firstGroup, Buffer tables, int tableOffset);
    }

    /** Such as {@code portable} or {@code native-vaes}. */
    String name();

    boolean isNative();

    /**
     * Garbles one segment with half-gates, for one copy or for {@link #LANES} copies. The hash of half-gate t (0 to 7)
     * of group g is {@code AES(σ(x ⊕ t)) ⊕ σ(x ⊕ t)} under the key {@code S ⊕ g}.
     *
     * @param labels the zero-labels, slot by slot and within a slot copy by copy; the slot of the constant true has Δ
     * @param hashKeys the public key S of each copy
     * @param firstGroup the groups in all earlier segments
     * @param tables one equal part for each copy
     * @param tableOffset where in each part this segment's tables go
     */
    void garble(Segment segment, Buffer labels, Buffer hashKeys, long firstGroup, Buffer tables, int tableOffset);

    /** As {@link #garble}, but on the active labels, reading the tables. Both constants' labels are zero. */
    void evaluate(Segment segment, Buffer labels, Buffer hashKeys, long firstGroup, Buffer tables, int tableOffset);

    /**
     * Evaluates the tables, and ORs into each copy's {@link Segment#SCRATCH_SLOT} how they differ from those that {@link #garble}
     * would write. So the same work checks a copy that has its labels of 0 and Δ, and evaluates one that has active labels
     * and zero for Δ.
     */
    void audit(Segment segment, Buffer labels, Buffer hashKeys, long firstGroup, Buffer tables, int tableOffset);

    /**
     * XORs an AES-128-CTR stream into each of as many equal parts of {@code data} as there are keys. Stream i starts
     * at the counter block {@code nonce + i ‖ counter}, both big-endian. No two keys encrypt the same block, so one guess
     * at a key tests one stream.
     */
    void aesCtr(Buffer keys, long nonce, long counter, Buffer data);

    /**
     * Sets digest i to {@code SHA-256(prefix ‖ firstIndex + i·indexStep ‖ part i of messages)}, where the index takes
     * eight bytes, little-endian, and the prefix {@link #PREFIX_BYTES}.
     */
    void sha256(byte[] prefix, long firstIndex, long indexStep, Buffer messages, Buffer digests);

    /**
     * XORs {@code π(π(row i) ⊕ tweak) ⊕ π(row i)} into block j of part i of {@code out}, where π is AES under the key.
     * The tweak's low half is {@code firstIndex + i}, and its high half {@code 2j + bit i}.
     */
    void hashRows(Buffer key, Buffer rows, long firstIndex, Buffer bits, Buffer out);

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

    /** Replaces each block x by {@code AES(σ(x)) ⊕ σ(x)}. Block i is hashed under key i modulo the number of keys. */
    void hashUnderKeys(Buffer keys, Buffer blocks);

    /**
     * Runs a segment on items of so many blocks. An AND gate has three items in {@code heads}. Its operands XOR the first
     * two go to {@code solders}, and the third is its result. Negating adds the slot of the constant true.
     */
    void solder(Segment segment, int itemBlocks, Buffer slots, Buffer heads, Buffer solders);

    /**
     * Evaluates a segment whose AND gates are buckets of {@code size} gates and one authenticator fewer, each with two
     * blocks in {@code solders} that lead to it. A gate is half-gates 0 and 1 of {@link #garble} under its own key. The
     * result is the last label with {@code size} votes, or zero. The XOR of two such labels is ORed into {@code delta}.
     */
    void evaluateBuckets(Segment segment, int size, Buffer labels, Buffer buckets, Buffer solders, Buffer delta);
}
