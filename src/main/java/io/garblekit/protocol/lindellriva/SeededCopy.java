package io.garblekit.protocol.lindellriva;

import io.garblekit.commitment.SplitCommitments;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.GarblingScheme;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;

/** Everything secret about a circuit follows from its seed, so revealing the seed opens all of its commitments. */
final class SeededCopy {
    static final int SEED_BYTES = Buffer.BLOCK;

    private static final int TABLE_KEY_STREAM = GarblingScheme.KEY_STREAM + 1;
    private static final int MASK_STREAM = GarblingScheme.KEY_STREAM + 2;

    private final Copy copy;
    private final Buffer seed;
    private final Prg prg;
    private final Arena arena;

    /** All that it derives lives in the arena. */
    SeededCopy(Toolkit toolkit, Copy copy, Buffer seed, Arena arena) {
        this.copy = copy;
        this.seed = seed;
        this.prg = toolkit.prg(copy.domain().child("seed"), seed, arena);
        this.arena = arena;
    }

    Copy copy() {
        return copy;
    }

    Buffer seed() {
        return seed;
    }

    GarblingKeys keys(GarblingScheme garbling) {
        return garbling.keys(prg, copy.shape().circuit().inputBits(), arena);
    }

    /** The labels of x and of the correction. */
    WireLabels onlineLabels(GarblingScheme garbling) {
        return garbling.keys(prg, copy.shape().onlineBits(), arena).inputs();
    }

    WireLabels encodedLabels(GarblingScheme garbling) {
        return keys(garbling)
                .inputs()
                .slice(copy.shape().onlineBits(), copy.shape().encodedBits());
    }

    Buffer tableKey() {
        return prg.take(TABLE_KEY_STREAM, Buffer.BLOCK, arena);
    }

    /** The paper's m: the order of the commitments to x's labels. */
    Bits mask() {
        int bits = copy.shape().garblerBits();
        return Bits.read(prg.take(MASK_STREAM, Bits.bytesFor(bits), arena), bits);
    }

    SplitCommitments.Secret splitMask(SplitCommitments masks) {
        return masks.draw(prg, MASK_STREAM, arena);
    }
}
