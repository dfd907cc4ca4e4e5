package io.garblekit.protocol.lego;

import io.garblekit.circuit.Segment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.StoreException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** One execution that is ready for its inputs. */
record BuiltCircuit(CircuitEnds ends, List<Layer> layers) implements AutoCloseable {
    /** Runs Build (Figure 2) for so many executions in one batch of openings. The stock must suffice. */
    static List<StoredRecord> from(PartyState party, Computation computation, int executions) {
        List<BuiltCircuit> built = Stream.generate(() -> take(party, computation))
                .limit(executions)
                .toList();
        party.openBatch("building circuits", executions, (task, open) -> {
            try (Arena arena = party.toolkit().arena()) {
                BuiltCircuit execution = built.get(task);
                Buffer slots = execution.ends.firstSlots(arena);
                execution.layers.forEach(layer -> layer.solder(slots, open));
                execution.ends.keepOutputKeys(slots);
            }
        });
        return built.stream().map(execution -> execution.toRecord(party)).toList();
    }

    /** Takes over the record. */
    static BuiltCircuit read(PartyState party, Computation computation, StoredRecord record) {
        List<Segment> segments = new ArrayList<>();
        computation.circuit().compiled().forEachSegment(segments::add);
        try (Arena arena = party.toolkit().arena()) {
            RecordPack pack = RecordPack.open(record, arena);
            CircuitEnds ends = CircuitEnds.unpack(party, computation, pack);
            List<Layer> layers = new ArrayList<>();
            for (Iterator<Segment> left = segments.iterator(); left.hasNext(); ) {
                layers.add(Layer.unpack(party, left, pack));
            }
            return new BuiltCircuit(ends, layers);
        }
    }

    @Override
    public void close() {
        ends.close();
        layers.forEach(Layer::close);
    }

    private StoredRecord toRecord(PartyState party) {
        RecordPack pack = new RecordPack();
        ends.packInto(pack);
        layers.forEach(layer -> layer.packInto(pack));
        try (Arena arena = party.toolkit().arena()) {
            return pack.toRecord(party.store(), arena);
        }
    }

    private static BuiltCircuit take(PartyState party, Computation computation) {
        List<Layer> layers = new ArrayList<>();
        LongConsumer advance = left -> {
            if (party.stock().firstRunGates() == 0) {
                throw new StoreException("the stock has too few gates for this circuit");
            }
            party.stock().skipRun();
        };
        Layering.cut(
                computation.circuit().compiled(),
                new Layering.Supply(
                        party.stock()::firstRunGates,
                        advance,
                        (segments, ands) -> layers.add(Layer.take(party, segments))));
        return new BuiltCircuit(CircuitEnds.take(party, computation), layers);
    }
}
