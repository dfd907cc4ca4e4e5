package io.garblekit.kernel;

import io.garblekit.circuit.Segment;
import io.garblekit.memory.Buffer;

/**
 * The loops of SoftSpoken OT and of authenticated garbling. A shared bit is a key and a MAC at each party: a party's key
 * and its peer's MAC add up to the bit times that party's Δ, whose lowest bit is 1.
 *
 * <p>H is the gate hash {@code AES(σ(x)) ⊕ σ(x)}, under the key {@code hashKey ⊕ index}. A gate's two halves share that
 * key, so the right operand's lowest bit is flipped before it is hashed. Otherwise equal operands would give equal pads, and the
 * table would show Δ.
 */
public interface ShareKernel {
    int DELTA_BITS = 128;
    int MAX_CHUNK_BITS = 8;

    /** A leaf's seed is an AES key and a block. Its stream encrypts that block XOR a counter. */
    int SEED_BYTES = 2 * Buffer.BLOCK;

    /** Leaky triples come in multiples of this. */
    int LEAKY_STEP = 8;

    /**
     * A segment on one copy of a circuit, or on {@link GateKernel#LANES} copies. The slots are laid out as in
     * {@link GateKernel#run}. The other buffers have a block for each AND gate, and within a gate for each copy.
     */
    record Gates(Segment segment, int copies, Buffer slots, Buffer left, Buffer right, Buffer outputs) {}

    /**
     * Expands the leaves of each chunk of Δ. Every chunk has {@code chunkBits} bits but the last, which has the rest. XORs all
     * streams of a chunk into its part of {@code sums}. Sets the row of each of its bits to the XOR of the streams whose number
     * has that bit, plus the chunk's new sum if that bit of Δ is set. An empty Δ counts as zero.
     */
    void sumLeaves(Buffer seeds, int chunkBits, long firstBlock, Buffer delta, Buffer sums, Buffer rows);

    /** Packs the lowest bit of each block. */
    void lowestBits(Buffer blocks, Buffer bits);

    /**
     * Starts leaky triples from fresh shares: all their x, then all y, then all z. With φ = key ⊕ MAC ⊕ the own bit, it sets
     * each half G to H(key x) ⊕ H(key x ⊕ Δ) ⊕ φy, and each sum to H(key x) ⊕ H(MAC x) ⊕ own x·G ⊕ φz.
     *
     * @param hashKeys one for hashing the keys, and one for the MACs
     */
    void leakyAnd(Buffer delta, Buffer hashKeys, long firstIndex, Buffer keys, Buffer macs, Buffer halves, Buffer sums);

    /**
     * Carries blocks through the XOR gates. Each AND gate's output is given, and its operands are written to {@code left}
     * and {@code right}. A negated operand has the slot of true added.
     */
    void trace(Gates gates);

    /**
     * Garbles, from the keys of the operands' masks and of {@code products}. It turns {@code right} into G0 and {@code left}
     * into G1, and writes each label of 0 to {@code outputs}. The slots get those labels with their lowest bit cleared.
     */
    void garble(Gates gates, Buffer products, Buffer hashKey, long firstIndex, Buffer delta);

    /**
     * Evaluates, from G0 and G1 with the MACs of the operands' masks added, and from the MACs of {@code products}. A label's
     * lowest bit is its wire's masked value. It leaves each gate's three labels in {@code left}, {@code right} and {@code outputs}.
     */
    void evaluate(Gates gates, Buffer products, Buffer hashKey, long firstIndex);
}
