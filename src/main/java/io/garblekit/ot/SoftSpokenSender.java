package io.garblekit.ot;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.kernel.LinearKernel;
import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;

/** The side of {@link SoftSpoken} that has Δ. Any failure of an extension closes it, since a retry would leak Δ. */
public final class SoftSpokenSender implements AutoCloseable {
    private final Channel channel;
    private final Leaves leaves;
    private final Toolkit toolkit;

    SoftSpokenSender(Channel channel, Leaves leaves) {
        this.channel = channel;
        this.leaves = leaves;
        this.toolkit = leaves.toolkit;
    }

    /** Fills in a key for each OT, while the receiver calls {@link SoftSpokenReceiver#extendRandom}. */
    public void extendRandom(Buffer keys) {
        extend(keys, BitSource.RANDOM);
    }

    /** Fills in a key for each OT, while the receiver calls {@link SoftSpokenReceiver#extendChosen}. */
    public void extendChosen(Buffer keys) {
        extend(keys, BitSource.CHOSEN);
    }

    /**
     * Begins a check whose flights the caller takes one by one, and whose keys take in bits of the sender's own. Both sides
     * must begin their checks in the same order. After a failure the caller closes this sender.
     */
    @Internal
    public Check beginForShares(int count, Arena arena) {
        return new Check(count, BitSource.IN_LOWEST_BITS, arena);
    }

    /** Wipes Δ and the seeds. */
    @Override
    public void close() {
        leaves.close();
    }

    private void extend(Buffer keys, BitSource source) {
        leaves.extend(keys, (first, count, arena) -> {
            Check check = new Check(count, source, arena);
            check.challenge(channel, keys.slice(first * Buffer.BLOCK, count * Buffer.BLOCK), arena.take(0));
            return () -> check.verify(channel);
        });
    }

    /** Some OTs, none of which may be used before {@link #verify} has passed. */
    @Internal
    public final class Check {
        private final BitSource source;
        private final long firstBlock;

        /** R·w for each of the 128 rows. */
        private final Buffer sums;

        /** R times the bits that this side has added. */
        private final Buffer sumOfOwnBits;

        private Check(int count, BitSource source, Arena arena) {
            this.source = source;
            this.firstBlock = leaves.reserve(count);
            this.sums = arena.blocks(ShareKernel.DELTA_BITS);
            this.sumOfOwnBits = arena.blocks(1);
        }

        /**
         * Receives the corrections, fills in the keys, and sends the challenge.
         *
         * @param ownBits empty unless the check is for shares. Each key gets its own bit times Δ added, and has that bit as its lowest.
         */
        public void challenge(Channel stream, Buffer keys, Buffer ownBits) {
            LinearKernel linear = toolkit.kernel().linear();
            int count = keys.size() / Buffer.BLOCK;
            try (Arena arena = toolkit.arena()) {
                // It is drawn now so that one pass will do, and stays secret until all corrections have arrived.
                Buffer challenge = arena.blocks(1).randomize(toolkit.random());
                Buffer coefficients = leaves.coefficients(firstBlock, challenge, count, arena);
                linear.gf128Sums(ownBits, coefficients.slice(0, ownBits.size()), sumOfOwnBits);
                receiveRows(stream, firstBlock, BitSource.RANDOM, arena.take(0), sums);
                Buffer scratch = arena.takeDirty(Math.min(count, Leaves.TILE) * Buffer.BLOCK);
                for (int first = 0; first < count; first += Leaves.TILE) {
                    Buffer tile = Leaves.tileOf(keys, first, count);
                    Buffer rows = scratch.slice(0, tile.size());
                    Buffer added = Leaves.tileOf(ownBits, first, count);
                    receiveRows(stream, firstBlock + 1 + first / Leaves.STEP, source, added, rows);
                    linear.gf128Sums(rows, Leaves.tileOf(coefficients, first, count), sums);
                    if (source == BitSource.IN_LOWEST_BITS) {
                        rows.part(0, ShareKernel.DELTA_BITS).copyFrom(added);
                    }
                    linear.transpose(rows, ShareKernel.DELTA_BITS, tile);
                }
                stream.send(Leaves.CHALLENGE, challenge);
            }
        }

        /** Every row must satisfy R·w_i = R·v_i ⊕ Δ_i·R·u. */
        public void verify(Channel stream) {
            try (Arena arena = toolkit.arena()) {
                Cursor answer = stream.receive(Leaves.SUMS, arena.take(Buffer.BLOCK + Hash.BYTES))
                        .cursor();
                toolkit.xorWhere(sums, toolkit.xor(sumOfOwnBits, answer.next(Buffer.BLOCK)), leaves.delta);
                CheatingException.unless(
                        leaves.hashOf(firstBlock, sums, arena).contentEquals(answer.rest()),
                        "SoftSpoken's chunks hold inconsistent bits");
            }
        }

        private void receiveRows(Channel stream, long block, BitSource bits, Buffer added, Buffer rows) {
            try (Arena arena = toolkit.arena()) {
                int rowBytes = rows.size() / ShareKernel.DELTA_BITS;
                Buffer corrections = arena.take(leaves.chunks.count(), rowBytes);
                stream.receive(Leaves.CORRECTIONS, bits.sentPartOf(corrections, rowBytes));
                if (added.size() > 0) {
                    leaves.addToEachChunk(corrections, added);
                }
                leaves.sum(block, corrections, rows);
            }
        }
    }
}
