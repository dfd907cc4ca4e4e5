package io.garblekit.protocol.dualex;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.CircuitSet;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.SentBundles;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.List;
import java.util.stream.IntStream;

/** The random OTs that this party receives with each of its own circuits, and what it does with them (section 5). */
final class ReceivedOts implements AutoCloseable {
    private final Toolkit toolkit;
    private final CircuitSet circuits;
    private final SentBundles bundles;
    private final ChoiceOrder order;
    private final int transfers;
    private final StoredRecord strings;

    ReceivedOts(Environment environment, Batch batch, SentBundles bundles) {
        this.toolkit = environment.toolkit();
        this.circuits = batch.own();
        this.bundles = bundles;
        this.order = batch.layout().orderOf(batch.role());
        this.transfers = order.transfers();
        this.strings = environment.store().create(stringsAt(batch.sizes().circuits()));
    }

    /** Returns the choices c of so many circuits, one after another. */
    Bits choices(int firstCircuit, int count) {
        return Bits.concat(circuits
                .copies(IntStream.range(firstCircuit, firstCircuit + count).toArray())
                .stream()
                .map(this::choicesOf)
                .toList());
    }

    void keep(ReceiverBatch batch, int firstCircuit, int count) {
        for (int i = 0; i < count; i++) {
            try (Arena arena = toolkit.arena()) {
                strings.write(stringsAt(firstCircuit + i), batch.random(i * transfers, transfers, arena));
            }
        }
    }

    /** Returns, for each circuit, the XOR of its strings, which nobody could give for other choices. */
    Buffer prove(List<Copy> checked, Arena arena) {
        Buffer proofs = arena.blocks(checked.size());
        for (int i = 0; i < checked.size() && transfers > 0; i++) {
            proofs.item(i, Buffer.BLOCK).copyFrom(toolkit.fold(stringsOf(checked.get(i), arena), transfers));
        }
        return proofs;
    }

    /** Returns δ_j = c_1 ⊕ c_j for each circuit of the bucket. */
    List<Bits> differences(Bucket bucket) {
        Bits first = choicesOf(bucket.own().get(0));
        return bucket.own().stream().map(copy -> first.xor(choicesOf(copy))).toList();
    }

    /** Returns, for each wire of r, the label of c_1 in every circuit of the peer's bucket. */
    Buffer receiveAggregated(Bucket bucket, Bits firstChoices, Channel stream, Arena arena) {
        Buffer pair = stream.receive(Steps.AGGREGATED_OT, arena.take(2 * transfers, bucket.size() * Buffer.BLOCK));
        Buffer keys = arena.blocks(transfers);
        bucket.own().forEach(copy -> toolkit.xor(keys, stringsOf(copy, arena)));
        return toolkit.addPads(
                bucket.aggregatedOtDomain(bucket.peer()), keys, toolkit.select(pair, firstChoices, arena));
    }

    Bits choicesOf(Copy copy) {
        try (Arena arena = toolkit.arena()) {
            return order.choices(bundles.seeded(copy, arena));
        }
    }

    @Override
    public void close() {
        strings.close();
    }

    private Buffer stringsOf(Copy copy, Arena arena) {
        return strings.read(stringsAt(copy.index()), arena.blocks(transfers));
    }

    private long stringsAt(int circuit) {
        return (long) circuit * transfers * Buffer.BLOCK;
    }
}
