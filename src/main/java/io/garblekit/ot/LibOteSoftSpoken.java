package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.concurrent.Resources;
import io.garblekit.kernel.jni.LibOteParty;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;

/** libOTe's malicious SoftSpoken (Roy, 2022), in its correlated mode. The sender's Δ is its choices in the base OTs. */
record LibOteSoftSpoken(LibOteParty party, Channel channel, Toolkit toolkit) implements Correlator {
    /** libOTe holds a whole call's messages in memory, and is slower in large calls; but each call is a round trip. */
    private static final int MOST_AT_ONCE = 1 << 16;

    /** {@code delta} is empty at the receiver. */
    static LibOteSoftSpoken open(Buffer baseKeys, Buffer delta, Channel channel, Toolkit toolkit) {
        try (Arena arena = toolkit.arena()) {
            LibOteParty party = LibOteParty.softSpoken(delta.size() > 0, toolkit.randomBytes(Buffer.BLOCK, arena));
            Resources.runOrUndo(() -> party.setBaseOts(baseKeys, delta), party::close);
            return new LibOteSoftSpoken(party, channel, toolkit);
        }
    }

    @Override
    public void fill(Buffer rows, Buffer choices) {
        int count = rows.size() / Buffer.BLOCK;
        for (int first = 0; first < count; first += MOST_AT_ONCE) {
            int some = Math.min(MOST_AT_ONCE, count - first);
            Buffer own = choices.size() == 0 ? choices : choices.slice(first / Byte.SIZE, some / Byte.SIZE);
            LibOteCourier.extend(party, rows.slice(first * Buffer.BLOCK, some * Buffer.BLOCK), own, channel, toolkit);
        }
    }

    @Override
    public void close() {
        party.close();
    }
}
