package io.garblekit.ot;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.kernel.LinearKernel;
import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;

/** The side of {@link SoftSpoken} that has the bits. They are packed as in {@link Bits}. Any failure of an extension closes it. */
public final class SoftSpokenReceiver implements AutoCloseable {
    private final Channel channel;
    private final Leaves leaves;
    private final Toolkit toolkit;

    SoftSpokenReceiver(Channel channel, Leaves leaves) {
        this.channel = channel;
        this.leaves = leaves;
        this.toolkit = leaves.toolkit;
    }

    /** Fills in a random bit and a MAC for each OT. */
    public void extendRandom(Buffer bits, Buffer macs) {
        extend(bits, macs, BitSource.RANDOM);
    }

    /** Fills in a MAC for each of the given bits. */
    public void extendChosen(Buffer bits, Buffer macs) {
        extend(bits, macs, BitSource.CHOSEN);
    }

    /** The counterpart of {@link SoftSpokenSender#beginForShares}. Each MAC has its random bit as its lowest. */
    @Internal
    public Check beginForShares(int count, Arena arena) {
        return new Check(arena.take(count / Byte.SIZE), BitSource.IN_LOWEST_BITS, arena);
    }

    /** Wipes the seeds. */
    @Override
    public void close() {
        leaves.close();
    }

    private void extend(Buffer bits, Buffer macs, BitSource source) {
        if (bits.size() != macs.size() / Buffer.BLOCK / Byte.SIZE) {
            throw new IllegalArgumentException("each OT needs one bit and one block");
        }
        leaves.extend(macs, (first, count, arena) -> {
            Check check = new Check(bits.slice(first / Byte.SIZE, count / Byte.SIZE), source, arena);
            Buffer own = macs.slice(first * Buffer.BLOCK, count * Buffer.BLOCK);
            channel.coalesce(() -> check.correct(channel, own));
            return () -> check.answer(channel, own);
        });
    }

    /** Some OTs that are checked together. */
    @Internal
    public final class Check {
        private final Buffer bits;
        private final BitSource source;
        private final int count;
        private final long firstBlock;

        /** R·u and R·v for each of the 128 rows. They start as the block that blinds them. */
        private final Buffer sumOfBits;

        private final Buffer sums;

        private Check(Buffer bits, BitSource source, Arena arena) {
            this.bits = bits;
            this.source = source;
            this.count = bits.size() * Byte.SIZE;
            this.firstBlock = leaves.reserve(count);
            this.sumOfBits = arena.blocks(1);
            this.sums = arena.blocks(ShareKernel.DELTA_BITS);
        }

        /** Returns the bits, which are known after {@link #correct}. */
        public Buffer bits() {
            return bits;
        }

        /** Sends the corrections, and leaves the rows v in the memory of the MACs. */
        public void correct(Channel stream, Buffer macs) {
            sendCorrections(stream, firstBlock, BitSource.RANDOM, sumOfBits, sums);
            for (int first = 0; first < count; first += Leaves.TILE) {
                sendCorrections(
                        stream,
                        firstBlock + 1 + first / Leaves.STEP,
                        source,
                        Leaves.tileOf(bits, first, count),
                        Leaves.tileOf(macs, first, count));
            }
        }

        /** Answers the challenge, and turns the rows into the MACs. */
        public void answer(Channel stream, Buffer macs) {
            LinearKernel linear = toolkit.kernel().linear();
            try (Arena arena = toolkit.arena()) {
                Buffer challenge = stream.receive(Leaves.CHALLENGE, arena.blocks(1));
                Buffer coefficients = leaves.coefficients(firstBlock, challenge, count, arena);
                linear.gf128Sums(bits, coefficients, sumOfBits);
                Buffer scratch = arena.takeDirty(Math.min(count, Leaves.TILE) * Buffer.BLOCK);
                for (int first = 0; first < count; first += Leaves.TILE) {
                    Buffer tile = Leaves.tileOf(macs, first, count);
                    linear.gf128Sums(tile, Leaves.tileOf(coefficients, first, count), sums);
                    Buffer rows = scratch.slice(0, tile.size()).copyFrom(tile);
                    if (source == BitSource.IN_LOWEST_BITS) {
                        rows.part(0, ShareKernel.DELTA_BITS).copyFrom(Leaves.tileOf(bits, first, count));
                    }
                    linear.transpose(rows, ShareKernel.DELTA_BITS, tile);
                }
                stream.send(Leaves.SUMS, arena.concat(sumOfBits, leaves.hashOf(firstBlock, sums, arena)));
            }
        }

        private void sendCorrections(Channel stream, long block, BitSource origin, Buffer own, Buffer rows) {
            try (Arena arena = toolkit.arena()) {
                int chunks = leaves.chunks.count();
                Buffer corrections = arena.take(chunks, own.size());
                leaves.sum(block, corrections, rows);
                if (origin != BitSource.CHOSEN) {
                    own.copyFrom(corrections.part(0, chunks));
                }
                leaves.addToEachChunk(corrections, own);
                stream.send(Leaves.CORRECTIONS, origin.sentPartOf(corrections, own.size()));
            }
        }
    }
}
