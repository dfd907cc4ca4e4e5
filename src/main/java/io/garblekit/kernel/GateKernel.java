package io.garblekit.kernel;

import io.garblekit.circuit.Segment;
import io.garblekit.memory.Buffer;

/** Garbles and evaluates the gates of a circuit. */
public interface GateKernel {
    /** How many copies of a circuit move through a segment together. */
    int LANES = 4;

    /** A garbled AND gate: the garbler's half, then the evaluator's. */
    int TABLE_BYTES = 32;

    enum Mode {
        GARBLE,
        /** Works on the active labels, and reads the tables. Both constants' labels are zero. */
        EVALUATE,
        /**
         * Evaluates the tables, and ORs into each copy's {@link Segment#SCRATCH_SLOT} how they differ from those that
         * garbling would write. So the same work checks a copy that has its labels of 0 and Δ, and evaluates one
         * that has active labels and zero for Δ.
         */
        AUDIT
    }

    /**
     * Runs one segment with half-gates, for one copy or for {@link #LANES} copies. The hash of half-gate t (0 to 7)
     * of group g is {@code AES(σ(x ⊕ t)) ⊕ σ(x ⊕ t)} under the key {@code S ⊕ g}, where σ is a fixed linear orthomorphism.
     *
     * @param labels slot by slot, and within a slot copy by copy. In garbling they are those of 0, and the constant true has Δ.
     * @param hashKeys the public key S of each copy
     * @param firstGroup the groups in all earlier segments
     * @param tables one equal part for each copy
     * @param tableOffset where in each part this segment's tables go
     */
    void run(
            Mode mode,
            Segment segment,
            Buffer labels,
            Buffer hashKeys,
            long firstGroup,
            Buffer tables,
            int tableOffset);

    /** Runs one segment in the clear, in constant time. Every bit of a slot's block is its wire's value. */
    void runPlain(Segment segment, Buffer slots);
}
