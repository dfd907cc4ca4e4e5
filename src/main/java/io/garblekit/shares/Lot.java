package io.garblekit.shares;

import static java.util.Objects.requireNonNull;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The leaky triples of one lot, layer after layer, in parts that are made and freed separately. Bucket i has triple
 * i + shift of each layer, cyclically. The shifts are tossed once all parts have been checked.
 */
final class Lot {
    /** The leaky triples of a part. */
    static final int PART = 8192;

    /** The lot can be used so many rounds after its last part has started. */
    static final int ROUNDS = LeakyTriples.FIRSTS_FLIGHTS + 3;

    /** The three shares of a triple, in the order in which a part holds them. */
    enum Member {
        X(0),
        Y(1),
        Z(2);

        private final int third;

        Member(int third) {
            this.third = third;
        }
    }

    /** Consecutive triples of one part, which are those of the buckets from {@code done} on among the wanted ones. */
    private interface RunVisitor {
        void visit(Part part, int first, int count, int done);
    }

    private static final class Part {
        final Arena arena;
        final Shares xyz;
        int unused;

        Part(int count, Arena arena) {
            this.arena = arena;
            this.xyz = Shares.unset(3 * count, arena);
            this.unused = count;
        }
    }

    private final Authenticator party;
    private final LotSizes sizes;
    private final Pipeline pipeline;
    private final List<Part> parts = new ArrayList<>();
    private final AtomicInteger checkedParts = new AtomicInteger();
    private volatile int @Nullable [] shifts;
    private long readyIn = Long.MAX_VALUE;

    Lot(Authenticator party, LotSizes sizes, Pipeline pipeline) {
        this.party = party;
        this.sizes = sizes;
        this.pipeline = pipeline;
    }

    boolean hasAllParts() {
        return parts.size() * PART >= sizes.leakyPerLot();
    }

    /** Returns the first round in which its buckets can be used. */
    long readyIn() {
        return readyIn;
    }

    /** Starts the next part, and with the last one the toss. Returns how many leaky triples it has. */
    int startPart(int stream) {
        int count = Math.min(PART, sizes.leakyPerLot() - parts.size() * PART);
        Part part = new Part(count, pipeline.openArena());
        parts.add(part);
        pipeline.start(
                stream, arena -> new LeakyTriples(party, part.xyz, checkedParts::incrementAndGet, arena).flights());
        if (hasAllParts()) {
            pipeline.start(
                    stream,
                    arena -> new ShiftToss(party, sizes, this::requireChecked, tossed -> shifts = tossed, arena)
                            .flights());
            readyIn = pipeline.round() + ROUNDS;
        }
        return count;
    }

    /** Gives the visitor each run of keys or of MACs that these buckets have in a layer, and its part of the target. */
    void forEachRun(
            int layer,
            Member member,
            Function<Shares, Buffer> plane,
            int firstBucket,
            Buffer target,
            BiConsumer<Buffer, Buffer> visitor) {
        forEachRun(
                layer,
                firstBucket,
                target.size() / Buffer.BLOCK,
                (part, first, count, done) -> visitor.accept(
                        target.slice(done * Buffer.BLOCK, count * Buffer.BLOCK),
                        plane.apply(part.xyz).part(member.third, 3).slice(first * Buffer.BLOCK, count * Buffer.BLOCK)));
    }

    /** Frees each part whose triples have now all been used. */
    void release(int firstBucket, int buckets) {
        for (int layer = 0; layer < sizes.bucket(); layer++) {
            forEachRun(layer, firstBucket, buckets, (part, first, count, done) -> {
                part.unused -= count;
                if (part.unused == 0) {
                    pipeline.closeArena(part.arena);
                }
            });
        }
    }

    private void requireChecked() {
        if (checkedParts.get() < parts.size()) {
            throw new IllegalStateException("the shifts were tossed before all leaky triples had passed");
        }
    }

    private void forEachRun(int layer, int firstBucket, int buckets, RunVisitor visitor) {
        int shift = requireNonNull(shifts, "a lot was used before its shifts were tossed")[layer];
        for (int done = 0; done < buckets; ) {
            int inLayer = (firstBucket + done + shift) % sizes.triples();
            int inLot = layer * sizes.triples() + inLayer;
            int count = Math.min(buckets - done, Math.min(sizes.triples() - inLayer, PART - inLot % PART));
            visitor.visit(parts.get(inLot / PART), inLot % PART, count, done);
            done += count;
        }
    }
}
