package io.garblekit.protocol.threeparty;

import io.garblekit.commitment.KeyCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.common.TableMask;

/**
 * The key to a precomputed circuit's {@link TableMask}. Each garbler releases one part when it has its share, so the evaluator
 * cannot see the circuit between choosing one share and the other.
 */
final class MaskKey {
    static final int BYTES = 2 * Buffer.BLOCK;

    private MaskKey() {}

    static TableMask maskOf(Toolkit toolkit, Domain circuit, Buffer key, Arena arena) {
        return new TableMask(toolkit.prg(circuit.child("mask"), key, arena));
    }

    /** Returns one commitment to each part. */
    static Buffer commitTo(Toolkit toolkit, Domain circuit, Buffer key, Arena arena) {
        Buffer commitments = arena.take(Layout.KEY_COMMITMENT_BYTES);
        new KeyCommitments(toolkit).commit(circuit.child("mask key"), key, commitments);
        return commitments;
    }
}
