package io.garblekit.ot;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.concurrent.Resources;
import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Hash;
import io.garblekit.primitive.Toolkit;
import java.util.ArrayDeque;
import java.util.Queue;

/** One side's seeds of all SoftSpoken leaves, and how far their streams are used. No counter is ever used twice. */
final class Leaves implements AutoCloseable {
    static final Step CORRECTIONS = new Step("softspoken/corrections", "SoftSpoken: corrections");
    static final Step CHALLENGE = new Step("softspoken/challenge", "SoftSpoken: the challenge");
    static final Step SUMS = new Step("softspoken/sums", "SoftSpoken: the sums");

    /** OTs come in multiples of this. */
    static final int STEP = 128;

    /** The most OTs that pass through the cache together, and that one message corrects. */
    static final int TILE = 8192;

    /** A check of so many OTs adds about a thousandth to their cost. */
    private static final int OTS_PER_CHECK = 8 * TILE;

    /** The receiver runs so many checks ahead, which fills a link of 1 Gbit/s with a round trip of 30 ms. */
    private static final int CHECKS_AHEAD = 16;

    private static final Buffer ALL_CHUNKS = Bits.ones(ShareKernel.DELTA_BITS).writeTo(Buffer.allocate(Buffer.BLOCK));

    /** Starts the check of some OTs of an extension, and returns the step that ends it. */
    interface Starter {
        Runnable start(int first, int count, Arena arena);
    }

    final Toolkit toolkit;
    final Chunks chunks;

    private final Domain domain;
    private final Arena arena;
    private final Buffer seeds;

    /** It is empty at the receiver. */
    final Buffer delta;

    private long blocksUsed;
    private boolean closed;

    private Leaves(Toolkit toolkit, Domain domain, Chunks chunks, Buffer delta) {
        this.toolkit = toolkit;
        this.domain = domain;
        this.chunks = chunks;
        this.arena = toolkit.arena();
        this.seeds = arena.take(chunks.leaves(), ShareKernel.SEED_BYTES);
        this.delta = arena.copyOf(delta);
    }

    /** Runs the base OTs and the trees, as the sender if there is a Δ. */
    static Leaves open(Channel channel, Toolkit toolkit, Domain parent, Chunks chunks, Buffer delta) {
        Leaves leaves = new Leaves(toolkit, parent.child("SoftSpoken", chunks.bits()), chunks, delta);
        LeafTrees trees = new LeafTrees(channel, toolkit, leaves.domain, chunks);
        Resources.runOrUndo(
                delta.size() == 0
                        ? () -> trees.grow(leaves.seeds)
                        : () -> trees.rebuild(Bits.read(delta, ShareKernel.DELTA_BITS), leaves.seeds),
                leaves::close);
        return leaves;
    }

    /** Sets aside the streams for a check: one block that blinds it, and then those of its OTs. Returns the first. */
    synchronized long reserve(int count) {
        if (closed) {
            throw new IllegalStateException("these OT seeds were destroyed; start again from fresh base OTs");
        }
        long first = blocksUsed;
        blocksUsed += 1 + count / STEP;
        return first;
    }

    void sum(long firstBlock, Buffer sums, Buffer rows) {
        toolkit.kernel().shares().sumLeaves(seeds, chunks.bits(), firstBlock, delta, sums, rows);
    }

    void addToEachChunk(Buffer corrections, Buffer bits) {
        toolkit.kernel().linear().xorWhere(corrections, bits, ALL_CHUNKS, chunks.count());
    }

    /** Returns the part of a buffer for so many OTs that belongs to the tile that starts at OT {@code first}. */
    static Buffer tileOf(Buffer all, int first, int count) {
        int perStep = all.size() / (count / STEP);
        return all.slice(first / STEP * perStep, Math.min(TILE, count - first) / STEP * perStep);
    }

    /** Returns the χ of a check, one for each block of a row. */
    Buffer coefficients(long firstBlock, Buffer challenge, int count, Arena scratch) {
        return toolkit.prg(domain.child("check", firstBlock), challenge, scratch)
                .take(0, count / Byte.SIZE, scratch);
    }

    Buffer hashOf(long firstBlock, Buffer sums, Arena scratch) {
        Buffer hash = scratch.take(Hash.BYTES);
        toolkit.hash().digestEach(domain.child("sums", firstBlock), sums, hash);
        return hash;
    }

    /** Runs an extension as overlapping checks, and destroys the seeds if it fails in any way. */
    void extend(Buffer rows, Starter starter) {
        int count = rows.size() / Buffer.BLOCK;
        if (rows.size() % (STEP * Buffer.BLOCK) != 0) {
            throw new IllegalArgumentException("OTs come in multiples of " + STEP + ", with a block for each");
        }
        try (Arena scratch = toolkit.arena()) {
            Resources.runOrUndo(
                    () -> {
                        Queue<Runnable> open = new ArrayDeque<>();
                        for (int first = 0; first < count; first += OTS_PER_CHECK) {
                            open.add(starter.start(first, Math.min(OTS_PER_CHECK, count - first), scratch));
                            if (open.size() > CHECKS_AHEAD) {
                                open.remove().run();
                            }
                        }
                        open.forEach(Runnable::run);
                    },
                    () -> {
                        rows.wipe();
                        close();
                    });
        } finally {
            toolkit.pool().wipeDirty();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        arena.close();
    }
}
