package io.garblekit.protocol.dualex;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.CheatingException;
import java.util.List;

/** The random OTs that this party sends for each of the peer's circuits: the counterpart of {@link ReceivedOts}. */
final class SentOts implements AutoCloseable {
    private final Toolkit toolkit;
    private final ChoiceOrder order;
    private final int transfers;
    private final StoredRecord pairs;

    SentOts(Environment environment, Batch batch) {
        this.toolkit = environment.toolkit();
        this.order = batch.layout().orderOf(1 - batch.role());
        this.transfers = order.transfers();
        this.pairs = environment.store().create(pairAt(batch.sizes().circuits()));
    }

    int transfersEach() {
        return transfers;
    }

    void keep(SenderBatch batch, int firstCircuit, int count) {
        for (int i = 0; i < count; i++) {
            try (Arena arena = toolkit.arena()) {
                pairs.write(pairAt(firstCircuit + i), batch.random(i * transfers, transfers, arena));
            }
        }
    }

    /** The peer must have made the choices that the circuit's seed gives, and by which its commitments are ordered. */
    void verify(Copy checked, Buffer seed, Buffer proof) {
        try (Arena arena = toolkit.arena()) {
            Bits choices = order.choices(new SeededCopy(toolkit, checked, seed, arena));
            Buffer chosen = toolkit.select(pairOf(checked, arena), choices, arena);
            Buffer expected = transfers == 0 ? arena.blocks(1) : toolkit.fold(chosen, transfers);
            if (!expected.contentEquals(proof)) {
                throw new CheatingException("the OT choices of checked " + checked + " do not match its seed");
            }
        }
    }

    /**
     * This is section 5.2. The key to a wire's labels for value v is the XOR of one string from each of the bucket's OTs, the
     * one for v ⊕ δ_j. A peer that lied about a δ lacks a part of both keys, and so gets that wire in no circuit.
     */
    void sendAggregated(Bucket bucket, List<Bits> differences, Buffer labelPair, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            Buffer keys = arena.blocks(2 * transfers);
            for (int j = 0; j < bucket.size(); j++) {
                try (Arena scratch = toolkit.arena()) {
                    Buffer strings = pairOf(bucket.peers().get(j), scratch);
                    Bits delta = differences.get(j);
                    toolkit.xor(keys.part(0, 2), toolkit.select(strings, delta, scratch));
                    toolkit.xor(keys.part(1, 2), toolkit.select(strings, delta.xor(Bits.ones(transfers)), scratch));
                }
            }
            Domain domain = bucket.aggregatedOtDomain(bucket.role());
            toolkit.addPads(domain, keys.part(0, 2), labelPair.part(0, 2));
            toolkit.addPads(domain, keys.part(1, 2), labelPair.part(1, 2));
            stream.send(Steps.AGGREGATED_OT, labelPair);
        }
    }

    @Override
    public void close() {
        pairs.close();
    }

    private Buffer pairOf(Copy copy, Arena arena) {
        return pairs.read(pairAt(copy.index()), arena.blocks(2 * transfers));
    }

    private long pairAt(int circuit) {
        return 2L * circuit * transfers * Buffer.BLOCK;
    }
}
