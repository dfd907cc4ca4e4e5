package io.garblekit.protocol.threeparty;

import io.garblekit.commitment.KeyCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;

/**
 * Hides a precomputed circuit until all inputs are fixed, which makes the garbling adaptively secure. Each garbler releases one
 * part of the key when it has its share, so the evaluator cannot see the circuit between choosing one share and the other.
 * Applying it twice removes it.
 */
record Mask(Prg streams) {
    /** For a circuit that leaves only once all inputs are fixed. */
    static final Mask NONE = new Mask((stream, offset, data) -> {});

    static final int KEY_BYTES = 2 * Buffer.BLOCK;

    private static final int TABLES = 0;
    private static final int DECODING = 1;
    private static final int OPENINGS = 2;

    static Mask of(Toolkit toolkit, Domain circuit, Buffer key, Arena arena) {
        return new Mask(toolkit.prg(circuit.child("mask"), key, arena));
    }

    /** One commitment to each part. */
    static Buffer commitTo(Toolkit toolkit, Domain circuit, Buffer key, Arena arena) {
        Buffer commitments = arena.take(Design.KEY_COMMITMENT_BYTES);
        new KeyCommitments(toolkit).commit(circuit.child("mask key"), key, commitments);
        return commitments;
    }

    Buffer applyToTables(long offset, Buffer chunk) {
        streams.xorInto(TABLES, offset, chunk);
        return chunk;
    }

    Buffer applyToDecoding(Buffer decoding) {
        streams.xorInto(DECODING, 0, decoding);
        return decoding;
    }

    Buffer applyToOpenings(int garbler, Buffer openings) {
        streams.xorInto(OPENINGS + garbler, 0, openings);
        return openings;
    }
}
