package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;

/** The counterpart of a {@link SenderBatch}. Each method returns the chosen message of each OT. */
public final class ReceiverBatch implements AutoCloseable {
    private final Toolkit toolkit;
    private final Matrix matrix;
    private final Bits choices;

    ReceiverBatch(Toolkit toolkit, Matrix matrix, Bits choices) {
        this.toolkit = toolkit;
        this.matrix = matrix;
        this.choices = choices;
    }

    public Bits choices(int first, int count) {
        return choices.slice(first, count);
    }

    public Buffer random(int first, int count, Arena arena) {
        return decrypt(first, count, arena.blocks(count));
    }

    public Buffer receiveCorrelated(Channel channel, int first, int count, Arena arena) {
        Buffer pads = random(first, count, arena);
        Buffer corrections = channel.receive(SenderBatch.CORRECTIONS_STEP, arena.blocks(count));
        return toolkit.xorWhere(pads, corrections, choices.slice(first, count));
    }

    public Buffer receive(Channel channel, int first, int count, int messageBlocks, Arena arena) {
        Buffer pair = channel.receive(SenderBatch.MESSAGES_STEP, arena.take(2 * count, messageBlocks * Buffer.BLOCK));
        return decrypt(first, count, toolkit.select(pair, choices.slice(first, count), arena));
    }

    private Buffer decrypt(int first, int count, Buffer messages) {
        matrix.addPads(matrix.spendRows(first, count), first, choices.slice(first, count), messages);
        return messages;
    }

    @Override
    public void close() {
        matrix.close();
    }
}
