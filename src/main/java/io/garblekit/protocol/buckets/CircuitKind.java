package io.garblekit.protocol.buckets;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;

/** One of a protocol's circuits, and the layout of each of its bundles' headers (Figure A.2 of Lindell and Riva, 2015). */
public record CircuitKind(String name, BucketCircuit gates, InputOrder order, boolean hasTokens) {
    /**
     * The part of a header that the online phase needs. Label commitments come as a pair: each wire's first, then each
     * wire's second. For the garbler's input their order follows the mask; elsewhere the label of 0 is first.
     */
    public record Online(
            Buffer hashKey,
            Buffer tableKeyCommitment,
            Buffer tokenCommitment,
            Buffer labelCommitments,
            Buffer maskedDecoding) {}

    /** The rest, which only the offline phase needs. */
    public record Offline(Buffer seedCommitment, Buffer maskCommitments, Buffer labelCommitments) {}

    public CircuitKind withOrder(InputOrder other) {
        return new CircuitKind(name, gates, other, hasTokens);
    }

    public CompiledCircuit circuit() {
        return gates.compiled();
    }

    public InputLayout inputs() {
        return gates.inputs();
    }

    public int outputBits() {
        return gates.outputBits();
    }

    public long tableBytes() {
        return gates.ands() * GateKernel.TABLE_BYTES;
    }

    /** Returns both tokens of every output wire. */
    public int tokenBytes() {
        return hasTokens ? 2 * outputBits() * Buffer.BLOCK : 0;
    }

    public long bundleBytes() {
        return headerBytes() + tableBytes();
    }

    /** Returns what the garbler sends online: the labels and the table key. */
    public long openingBytes() {
        return (inputs().onlineBits() + 1L) * Buffer.BLOCK;
    }

    /** Returns what one thread needs to garble or check a set of lanes. */
    public long workingBytes() {
        return GateKernel.LANES * (gates.slotsAtMost() + gates.inputBits() + outputBits()) * Buffer.BLOCK
                + 3L * headerBytes()
                + 4L * tokenBytes();
    }

    public Online online(Buffer header) {
        Cursor fields = header.cursor();
        return new Online(
                fields.next(Buffer.BLOCK),
                fields.next(KeyCommitments.BYTES),
                fields.next(hasTokens ? KeyCommitments.BYTES : 0),
                fields.next(2 * inputs().onlineBits() * KeyCommitments.BYTES),
                fields.next(Bits.bytesFor(outputBits())));
    }

    public Offline offline(Buffer header) {
        Cursor fields = header.slice(onlineBytes(), offlineBytes()).cursor();
        return new Offline(fields.next(KeyCommitments.BYTES), fields.next(order.commitmentBytes()), fields.rest());
    }

    int onlineBytes() {
        return Buffer.BLOCK
                + ((hasTokens ? 2 : 1) + 2 * inputs().onlineBits()) * KeyCommitments.BYTES
                + Bits.bytesFor(outputBits());
    }

    int headerBytes() {
        return onlineBytes() + offlineBytes();
    }

    int maskCommitmentsAt() {
        return onlineBytes() + KeyCommitments.BYTES;
    }

    private int offlineBytes() {
        return order.commitmentBytes() + (1 + 2 * inputs().offlineBits()) * KeyCommitments.BYTES;
    }
}
