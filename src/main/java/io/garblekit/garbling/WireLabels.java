package io.garblekit.garbling;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;

/** Both labels of some wires: the label of 0 for each, and the offset Δ that turns it into the label of 1. They are secret. */
public record WireLabels(Buffer zeros, Buffer delta) {

    /** Returns the lowest bit of each label, in which a wire's two labels differ. */
    public static Bits coloursOf(Buffer labels) {
        return Bits.lowestOf(labels, Buffer.BLOCK);
    }

    public int count() {
        return zeros.size() / Buffer.BLOCK;
    }

    public WireLabels slice(int firstWire, int count) {
        return new WireLabels(zeros.slice(firstWire * Buffer.BLOCK, count * Buffer.BLOCK), delta);
    }
}
