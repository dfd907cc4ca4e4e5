package io.garblekit.protocol.lego;

import io.garblekit.circuit.Segment;
import io.garblekit.commitment.XorCode;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Consecutive segments of a circuit, and the buckets that stand for their AND gates. */
final class Layer implements AutoCloseable {
    private static final int SOLDER_BYTES = 2 * Buffer.BLOCK;

    private final PartyState party;
    private final List<Segment> segments;
    private final StockStore.Gates gates;

    /** Only the evaluator keeps them. */
    private final StoredRecord solders;

    private Layer(PartyState party, List<Segment> segments, StockStore.Gates gates, StoredRecord solders) {
        this.party = party;
        this.segments = List.copyOf(segments);
        this.gates = gates;
        this.solders = solders;
    }

    /** Takes its buckets from the stock. */
    static Layer take(PartyState party, List<Segment> segments) {
        long ands = segments.stream().mapToLong(Segment::ands).sum();
        StockStore.Gates gates = party.stock().takeGates(ands);
        return new Layer(
                party,
                segments,
                gates,
                party.store().createPublic(gates.buckets().length() == 0 ? 0 : ands * SOLDER_BYTES));
    }

    /** Returns a layer that is soldered already. It takes as many of the circuit's segments as are its own. */
    static Layer unpack(PartyState party, Iterator<Segment> circuit, RecordPack pack) {
        List<Segment> segments =
                Stream.generate(circuit::next).limit(pack.nextNumber()).toList();
        StockStore.Gates gates =
                new StockStore.Gates((int) pack.nextNumber(), party.store().join(List.of()), pack.nextPart());
        return new Layer(party, segments, gates, pack.nextPart());
    }

    /** Once it is soldered, the heads are of no more use. */
    void packInto(RecordPack pack) {
        gates.heads().close();
        pack.add(segments.size()).add(gates.bucket()).add(gates.buckets()).add(solders);
    }

    /** Runs Build: it opens what leads from each gate's operands to its bucket, and moves the slots' commitments on. */
    void solder(Buffer slots, Consumer<Buffer> open) {
        XorCode code = party.code();
        long done = 0;
        for (Segment segment : segments) {
            int ands = (int) segment.ands();
            try (Arena arena = party.toolkit().arena()) {
                Buffer heads = gates.heads().read(done * 3 * code.itemBytes(), arena.take(3 * ands, code.itemBytes()));
                Buffer items = arena.take(2 * ands, code.itemBytes());
                party.toolkit().kernel().lego().solder(segment, code.itemBlocks(), slots, heads, items);
                if (ands > 0) {
                    open.accept(items);
                }
                if (solders.length() > 0) {
                    solders.write(done * SOLDER_BYTES, code.values(items, arena));
                }
            }
            done += ands;
        }
    }

    /** A bad gate never makes this fail. If one gives away Δ, that is ORed into {@code delta}. */
    void evaluate(Buffer labels, Buffer delta) {
        int bucketBytes = Soldering.bucketBytes(gates.bucket());
        int most = (int) segments.stream().mapToLong(Segment::ands).max().orElse(0);
        try (Arena arena = party.toolkit().arena()) {
            Buffer bucketRoom = arena.takePublic(most * bucketBytes);
            Buffer solderRoom = arena.take(most, SOLDER_BYTES);
            long done = 0;
            for (Segment segment : segments) {
                int ands = (int) segment.ands();
                Buffer buckets = gates.buckets().view(done * bucketBytes, bucketRoom.slice(0, ands * bucketBytes));
                Buffer leads = solders.view(done * SOLDER_BYTES, solderRoom.slice(0, ands * SOLDER_BYTES));
                party.toolkit().kernel().lego().evaluateBuckets(segment, gates.bucket(), labels, buckets, leads, delta);
                done += ands;
            }
        }
    }

    @Override
    public void close() {
        gates.heads().close();
        gates.buckets().close();
        solders.close();
    }
}
