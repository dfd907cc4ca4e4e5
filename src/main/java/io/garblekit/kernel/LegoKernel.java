package io.garblekit.kernel;

import io.garblekit.circuit.Segment;
import io.garblekit.memory.Buffer;

/** Makes, solders and evaluates the components of {@code lego}. */
public interface LegoKernel {
    /** A LEGO gate: its hash key, the solders of its two inputs, its two half-gates, and the shift of its output. */
    int GATE_BLOCKS = 6;

    /** A wire authenticator: its hash key, its solder, and the hashes of the labels of colour 0 and 1. */
    int AUTHENTICATOR_BLOCKS = 4;

    int MAX_BUCKET = 32;

    /** Replaces each block x by {@code AES(σ(x)) ⊕ σ(x)}. Block i is hashed under key i modulo the number of keys. */
    void hashUnderKeys(Buffer keys, Buffer blocks);

    /**
     * Runs a segment on items of so many blocks. An AND gate has three items in {@code heads}. Its operands XOR the first
     * two go to {@code solders}, and the third is its result. Negating adds the slot of the constant true.
     */
    void solder(Segment segment, int itemBlocks, Buffer slots, Buffer heads, Buffer solders);

    /**
     * Evaluates a segment whose AND gates are buckets of {@code size} gates and one authenticator fewer, each with two
     * blocks in {@code solders} that lead to it. A gate is half-gates 0 and 1 of {@link GateKernel#run} under its own key. The
     * result is the last label with {@code size} votes, or zero. The XOR of two such labels is ORed into {@code delta}.
     */
    void evaluateBuckets(Segment segment, int size, Buffer labels, Buffer buckets, Buffer solders, Buffer delta);
}
