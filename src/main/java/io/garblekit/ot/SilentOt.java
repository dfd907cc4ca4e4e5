package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.kernel.jni.LibOteParty;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Toolkit;

/**
 * libOTe's malicious Silent OT (Boyle, Couteau, Gilboa, Ishai, Kohl, Rindal and Scholl, 2019). Each round turns a few thousand base OTs
 * into a supply of correlated ones with random choices, and the receiver sends one bit for each that it uses, to correct its choice.
 */
final class SilentOt implements Correlator {
    static final Step CORRECTIONS = new Step("silent-ot/corrections", "Silent OT: corrections of the choices");

    /** LPN is only hard in a large dimension, and a round's fixed cost is high. */
    private static final int SMALLEST_ROUND = 1 << 16;

    private static final int LARGEST_ROUND = 1 << 20;

    /** Gives a party of libOTe its base OTs. */
    @FunctionalInterface
    private interface Seeding {
        void seed(LibOteParty party, Arena scratch);
    }

    private final Channel channel;
    private final Toolkit toolkit;
    private final Seeding seeding;
    private final Runnable closeBase;

    /** It is empty at the receiver. */
    private final Buffer delta;

    private Arena supply;
    private Buffer rowsLeft;
    private Buffer choicesLeft;
    private int lastRound;

    private SilentOt(Channel channel, Toolkit toolkit, Buffer delta, Seeding seeding, Runnable closeBase) {
        this.channel = channel;
        this.toolkit = toolkit;
        this.delta = delta;
        this.seeding = seeding;
        this.closeBase = closeBase;
        this.supply = toolkit.arena();
        this.rowsLeft = supply.take(0);
        this.choicesLeft = rowsLeft;
    }

    /** Takes over the base. */
    static SilentOt sender(OtSender base, Buffer delta, Channel channel, Toolkit toolkit) {
        Seeding seeding = (party, scratch) -> {
            try (SenderBatch batch = base.extend(party.baseOts())) {
                party.setBaseOts(batch.random(0, party.baseOts(), scratch), delta);
            }
        };
        return new SilentOt(channel, toolkit, delta, seeding, base::close);
    }

    static SilentOt receiver(OtReceiver base, Channel channel, Toolkit toolkit) {
        Buffer none = Buffer.allocate(0);
        Seeding seeding = (party, scratch) -> {
            Buffer choices = scratch.take(Bits.bytesFor(party.baseOts()));
            party.sampleBaseChoices(choices);
            try (ReceiverBatch batch = base.extend(Bits.read(choices, party.baseOts()))) {
                party.setBaseOts(batch.random(0, party.baseOts(), scratch), none);
            }
        };
        return new SilentOt(channel, toolkit, none, seeding, base::close);
    }

    @Override
    public void fill(Buffer rows, Buffer choices) {
        int count = rows.size() / Buffer.BLOCK;
        try (Arena arena = toolkit.arena()) {
            Buffer corrections = arena.take(count / Byte.SIZE);
            draw(rows, corrections);
            if (sends()) {
                toolkit.xorWhere(rows, delta, Bits.read(channel.receive(CORRECTIONS, corrections), count));
            } else {
                channel.send(CORRECTIONS, toolkit.xor(corrections, choices));
            }
        }
    }

    @Override
    public void close() {
        supply.close();
        closeBase.run();
    }

    /** Takes rows and their random choices from the supply, each once. */
    private void draw(Buffer rows, Buffer choices) {
        Cursor rowsWanted = rows.cursor();
        Cursor choicesWanted = choices.cursor();
        for (int wanted = rows.size() / Buffer.BLOCK; wanted > 0; ) {
            if (rowsLeft.size() == 0) {
                runRound(wanted);
            }
            int some = Math.min(wanted, rowsLeft.size() / Buffer.BLOCK);
            rowsLeft = moveFront(rowsLeft, rowsWanted.next(some * Buffer.BLOCK));
            choicesLeft = moveFront(choicesLeft, choicesWanted.next(some / Byte.SIZE));
            wanted -= some;
        }
    }

    /** Rounds double, so that many small batches also come to the large rounds' price. Only powers of two are safe: see roles.cpp. */
    private void runRound(int wanted) {
        int least = Math.min(LARGEST_ROUND, Math.max(SMALLEST_ROUND, Math.max(wanted, 2 * lastRound)));
        lastRound = Integer.highestOneBit(2 * least - 1);
        supply.close();
        supply = toolkit.arena();
        rowsLeft = supply.blocks(lastRound);
        choicesLeft = supply.take(lastRound / Byte.SIZE);
        try (Arena scratch = toolkit.arena();
                LibOteParty party =
                        LibOteParty.silent(sends(), toolkit.randomBytes(Buffer.BLOCK, scratch), lastRound)) {
            seeding.seed(party, scratch);
            LibOteCourier.extend(party, rowsLeft, choicesLeft, channel, toolkit);
        }
    }

    private boolean sends() {
        return delta.size() > 0;
    }

    /** Returns the rest of the source. */
    private static Buffer moveFront(Buffer source, Buffer target) {
        Cursor fields = source.cursor();
        Buffer front = fields.next(target.size());
        target.copyFrom(front);
        front.wipe();
        return fields.rest();
    }
}
