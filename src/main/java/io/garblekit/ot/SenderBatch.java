package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;

/**
 * Prepared OTs, numbered from 0, each usable once in one of three ways. Threads may use different ranges at once. A
 * message is one or more blocks, and a pair is all messages for choice 0 followed by all for choice 1.
 *
 * <p>The pads use one AES key for a connection. If the receiver can guess q blocks of messages that it did not choose, about
 * 128 − lg q bits of security remain, so transfer random keys.
 */
public final class SenderBatch implements AutoCloseable {
    static final Step MESSAGES_STEP = new Step("ot/messages", "OT messages");
    static final Step CORRECTIONS_STEP = new Step("ot/corrections", "OT corrections");

    private final Toolkit toolkit;
    private final Matrix matrix;
    private final Buffer secret;

    SenderBatch(Toolkit toolkit, Matrix matrix, Buffer secret) {
        this.toolkit = toolkit;
        this.matrix = matrix;
        this.secret = secret;
    }

    /** Runs random OTs, with no traffic, and returns a pair of pseudorandom blocks for each. */
    public Buffer random(int first, int count, Arena arena) {
        Buffer pair = arena.blocks(2 * count);
        encrypt(first, count, pair);
        return pair;
    }

    /**
     * Runs correlated OTs, and returns a pseudorandom block for each; the receiver gets it, or it XOR {@code delta}. Nothing
     * makes a cheating sender use the same delta throughout.
     */
    public Buffer sendCorrelated(Channel channel, int first, int count, Buffer delta, Arena arena) {
        Buffer pair = random(first, count, arena);
        Buffer corrections = toolkit.xor(pair.part(1, 2), pair.part(0, 2));
        channel.send(CORRECTIONS_STEP, toolkit.xorWhere(corrections, delta, Bits.ones(count)));
        return pair.part(0, 2);
    }

    /** Transfers a pair of chosen messages in each OT. */
    public void send(Channel channel, int first, int count, Buffer pair) {
        try (Arena arena = toolkit.arena()) {
            Buffer ciphertexts = arena.copyOf(pair);
            encrypt(first, count, ciphertexts);
            channel.send(MESSAGES_STEP, ciphertexts);
        }
    }

    private void encrypt(int first, int count, Buffer pair) {
        Buffer rows = matrix.spendRows(first, count);
        matrix.addPads(rows, first, Bits.zeros(count), pair.part(0, 2));
        toolkit.xorWhere(rows, secret, Bits.ones(count));
        matrix.addPads(rows, first, Bits.ones(count), pair.part(1, 2));
    }

    @Override
    public void close() {
        matrix.close();
    }
}
