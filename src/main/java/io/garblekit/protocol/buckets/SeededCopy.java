package io.garblekit.protocol.buckets;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;

/** A garbled circuit as its garbler has it. All its secrets follow from one seed, so the seed opens all its commitments. */
public final class SeededCopy {
    public static final int SEED_BYTES = Buffer.BLOCK;

    /** The stream of the generator that is the {@link InputOrder}'s to use. */
    public static final int ORDER_STREAM = HalfGates.KEY_STREAM + 2;

    private static final int TABLE_KEY_STREAM = HalfGates.KEY_STREAM + 1;

    private final Copy copy;
    private final Buffer seed;
    private final Prg prg;
    private final Arena arena;

    /** All that it derives lives in the arena. */
    public SeededCopy(Toolkit toolkit, Copy copy, Buffer seed, Arena arena) {
        this.copy = copy;
        this.seed = seed;
        this.prg = toolkit.prg(copy.domain().child("seed"), seed, arena);
        this.arena = arena;
    }

    public Copy copy() {
        return copy;
    }

    public Prg prg() {
        return prg;
    }

    /** Returns the start of {@link #ORDER_STREAM}. */
    public Bits orderBits(int count) {
        return Bits.read(prg.take(ORDER_STREAM, Bits.bytesFor(count), arena), count);
    }

    public Bits mask() {
        return copy.shape().order().mask(this);
    }

    /** Sends the labels of the garbler's input and of the correction, and only then the key to the tables. */
    public void sendLabelsAndKey(HalfGates garbling, Bits input, Bits correction, Channel stream) {
        WireLabels wires = garbling.keys(prg, inputs().onlineBits(), arena).inputs();
        stream.send(BundleSteps.LABELS, garbling.encode(wires, input.append(correction), arena));
        stream.send(BundleSteps.TABLE_KEY, tableKey());
    }

    /** Returns the labels of the garbler's random bits. */
    public WireLabels randomLabels(HalfGates garbling) {
        return keys(garbling).inputs().slice(inputs().onlineBits(), inputs().randomBits());
    }

    WireLabels encodedLabels(HalfGates garbling) {
        return keys(garbling).inputs().slice(inputs().onlineBits() + inputs().randomBits(), inputs().encodedBits());
    }

    Buffer seed() {
        return seed;
    }

    GarblingKeys keys(HalfGates garbling) {
        return garbling.keys(prg, copy.shape().gates().inputBits(), arena);
    }

    Buffer tableKey() {
        return prg.take(TABLE_KEY_STREAM, Buffer.BLOCK, arena);
    }

    private InputLayout inputs() {
        return copy.shape().inputs();
    }
}
