package io.garblekit.protocol.lindellriva;

import io.garblekit.commitment.SplitCommitments;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.InputOrder;
import io.garblekit.protocol.buckets.SeededCopy;

/** The paper's m: random, and committed in splits for the difference proof. */
record SplitMask(Toolkit toolkit, SplitCommitments masks, int bits) implements InputOrder {
    @Override
    public Bits mask(SeededCopy copy) {
        return copy.orderBits(bits);
    }

    @Override
    public int commitmentBytes() {
        return masks.commitmentBytes();
    }

    @Override
    public void commit(SeededCopy copy, Buffer commitments) {
        try (Arena arena = toolkit.arena()) {
            masks.commit(copy.copy().maskDomain(), secretOf(masks, copy, arena), commitments);
        }
    }

    static SplitCommitments.Secret secretOf(SplitCommitments masks, SeededCopy copy, Arena arena) {
        return masks.draw(copy.prg(), SeededCopy.ORDER_STREAM, arena);
    }
}
