package io.garblekit.protocol.buckets;

import io.garblekit.cutandchoose.BchEncoding;
import io.garblekit.memory.Bits;

/**
 * The input wires of a bucket's circuit, in order: the bits that the garbler chooses; the public correction, which turns the
 * decoded bits into those that the evaluator chooses; the garbler's random bits; and the encoding of all the evaluator's input,
 * whose bits beyond the correction stay uniform. The first two get their labels online, and the last by OT.
 */
public record InputLayout(int garblerBits, int correctionBits, int randomBits, BchEncoding encoding) {
    public int encodedBits() {
        return encoding.encodedBits();
    }

    public int onlineBits() {
        return garblerBits + correctionBits;
    }

    public int offlineBits() {
        return randomBits + encodedBits();
    }

    /** Which commitment of each online wire is opened, given those of the garbler's wires. */
    Bits onlinePositions(Bits garblers, Bits correction) {
        return garblers.slice(0, garblerBits).append(correction);
    }

    Bits offlinePositions(Bits garblers, Bits encoded) {
        return garblers.slice(garblerBits, randomBits).append(encoded);
    }
}
