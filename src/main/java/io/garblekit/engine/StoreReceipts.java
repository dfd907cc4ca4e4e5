package io.garblekit.engine;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.engine.handshake.Peers;
import io.garblekit.memory.Buffer;
import io.garblekit.security.PeerException;

/** Tells the peers that what was prepared is on this party's disk and, while a long batch is being written, that it is alive. */
final class StoreReceipts {
    static final Step STEP = new Step("receipt", "the receipt for the stored batch");

    private static final int SUBSTREAM = Channel.SUBSTREAMS - 1;
    private static final int WRITING = 0;
    private static final int STORED = 1;
    /** A piece has up to 16 KiB, so the most signs of life are enough for half a terabyte. */
    private static final int PIECES_PER_SIGN = 1024;

    private static final int MOST_SIGNS = 1 << 15;

    private final Peers peers;
    private final Buffer message = Buffer.allocate(Integer.BYTES);
    private long pieces;

    StoreReceipts(Peers peers) {
        this.peers = peers;
    }

    void onPieceWritten() {
        if (++pieces % PIECES_PER_SIGN == 0 && pieces / PIECES_PER_SIGN <= MOST_SIGNS) {
            send(WRITING);
        }
    }

    /** Returns once every party has stored the batch. */
    void exchange() {
        pieces = 0;
        send(STORED);
        for (Channel channel : peers.channels().values()) {
            int signs = 0;
            while (channel.substream(SUBSTREAM).receive(STEP, message).getInt(0) != STORED) {
                if (++signs > MOST_SIGNS) {
                    throw new PeerException("the peer never finished storing the batch");
                }
            }
        }
    }

    private void send(int state) {
        message.putInt(0, state);
        peers.channels()
                .values()
                .forEach(channel -> channel.substream(SUBSTREAM).send(STEP, message));
    }
}
