package io.garblekit.protocol.threeparty;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.HalfGates;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.security.InvalidInputException;
import java.util.stream.IntStream;

/**
 * The sizes of an execution of f′(x1, x2, x3, x4) = f(x1, x2, x3 ⊕ x4). Each garbler opens the wires of its own input, and then
 * those of its share of the evaluator's. The output is the first garbler's, the second's, and the evaluator's.
 */
record Layout(Computation computation, int commitmentBytes, boolean hashing) {
    /** A label, and the salt of its commitment. */
    static final int OPENING_BYTES = 2 * Buffer.BLOCK;

    static final int KEY_COMMITMENT_BYTES = 2 * Hash.BYTES;

    private static final int MAX_INPUT_BITS = 1 << 20;
    private static final int MAX_BATCH = 1024;
    private static final int MAX_BATCH_BITS = 1 << 20;

    Layout {
        for (int role = 0; role <= ThreeParty.EVALUATOR; role++) {
            if (computation.inputBits(role) > MAX_INPUT_BITS) {
                throw new InvalidInputException("three-party takes at most " + MAX_INPUT_BITS
                        + " bits from each party, not " + computation.inputBits(role));
            }
        }
    }

    CompiledCircuit circuit() {
        return computation.circuit().compiled();
    }

    int batchLimit() {
        return computation.executionsWithin(MAX_BATCH_BITS, MAX_BATCH);
    }

    int ownBits(int garbler) {
        return computation.inputBits(garbler);
    }

    int shareBits() {
        return computation.inputBits(ThreeParty.EVALUATOR);
    }

    int wiresOf(int garbler) {
        return ownBits(garbler) + shareBits();
    }

    int wires() {
        return wiresOf(0) + wiresOf(1);
    }

    /** Returns a garbler's part of an array with an item for each wire. */
    Buffer partOf(int garbler, Buffer items, int itemBytes) {
        return items.slice(garbler * wiresOf(0) * itemBytes, wiresOf(garbler) * itemBytes);
    }

    /** Turns the labels of f′ into those of f. With free XOR it is the same sum for labels of 0 and for active ones. */
    Buffer functionInputs(Toolkit toolkit, Buffer labels, Arena arena) {
        Buffer inputs = arena.blocks(circuit().inputBits());
        Buffer sum = inputs.slice((ownBits(0) + ownBits(1)) * Buffer.BLOCK, shareBits() * Buffer.BLOCK);
        Cursor source = labels.cursor();
        Cursor target = inputs.cursor();
        for (int garbler : ThreeParty.GARBLERS) {
            int ownBytes = ownBits(garbler) * Buffer.BLOCK;
            target.next(ownBytes).copyFrom(source.next(ownBytes));
            toolkit.xor(sum, source.next(sum.size()));
        }
        return inputs;
    }

    int outputBits(int role) {
        return computation.outputBits(role);
    }

    Buffer outputsOf(int role, Buffer outputLabels) {
        int first = IntStream.range(0, role).map(this::outputBits).sum();
        return outputLabels.slice(first * Buffer.BLOCK, outputBits(role) * Buffer.BLOCK);
    }

    /** Returns the public key of the gate hash, and each garbler's pair of commitments: all at position 0, then all at 1. */
    int headerBytes() {
        return Buffer.BLOCK + 2 * wires() * commitmentBytes;
    }

    Buffer commitmentsOf(int garbler, Buffer header) {
        return partOf(garbler, header.slice(Buffer.BLOCK, header.size() - Buffer.BLOCK), 2 * commitmentBytes);
    }

    int decodingBytes() {
        return Bits.bytesFor(outputBits(ThreeParty.EVALUATOR));
    }

    long tableBytes() {
        return HalfGates.tableBytes(circuit());
    }
}
