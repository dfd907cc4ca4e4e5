package io.garblekit.protocol.lindellriva;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.cutandchoose.ProbeResistantEncoding;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;

/**
 * One of the two kinds of circuit, and the layout of its bundle's header (Figure A.2). The inputs are the garbler's x and
 * a public correction, whose labels are sent online, and then the evaluator's encoded bits, whose labels go by OT.
 */
record Shape(
        String name,
        CompiledCircuit circuit,
        int garblerBits,
        ProbeResistantEncoding encoding,
        boolean hasTokens,
        int maskCommitmentBytes) {

    /**
     * The part of a header that the online phase needs. Label commitments come as a pair: each wire's first, then each
     * wire's second. For x their order follows the mask m; elsewhere the label of 0 is first.
     */
    record Online(
            Buffer hashKey,
            Buffer tableKeyCommitment,
            Buffer tokenCommitment,
            Buffer labelCommitments,
            Buffer maskedDecoding) {}

    /** The rest, which only the offline phase needs. */
    record Offline(Buffer seedCommitment, Buffer maskCommitments, Buffer encodedLabelCommitments) {}

    int onlineBits() {
        return garblerBits + encoding.inputBits();
    }

    int encodedBits() {
        return encoding.encodedBits();
    }

    int outputBits() {
        return circuit.outputBits();
    }

    long tableBytes() {
        return circuit.ands() * Kernel.TABLE_BYTES;
    }

    /** Both tokens of every output wire. */
    int tokenBytes() {
        return hasTokens ? 2 * outputBits() * Buffer.BLOCK : 0;
    }

    int onlineBytes() {
        return Buffer.BLOCK
                + ((hasTokens ? 2 : 1) + 2 * onlineBits()) * KeyCommitments.BYTES
                + Bits.bytesFor(outputBits());
    }

    int offlineBytes() {
        return maskCommitmentBytes + (1 + 2 * encodedBits()) * KeyCommitments.BYTES;
    }

    int headerBytes() {
        return onlineBytes() + offlineBytes();
    }

    int maskCommitmentsAt() {
        return onlineBytes() + KeyCommitments.BYTES;
    }

    Online online(Buffer header) {
        Cursor fields = header.cursor();
        return new Online(
                fields.next(Buffer.BLOCK),
                fields.next(KeyCommitments.BYTES),
                fields.next(hasTokens ? KeyCommitments.BYTES : 0),
                fields.next(2 * onlineBits() * KeyCommitments.BYTES),
                fields.next(Bits.bytesFor(outputBits())));
    }

    Offline offline(Buffer header) {
        Cursor fields = header.slice(onlineBytes(), offlineBytes()).cursor();
        return new Offline(fields.next(KeyCommitments.BYTES), fields.next(maskCommitmentBytes), fields.rest());
    }
}
