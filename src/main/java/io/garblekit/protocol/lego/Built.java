package io.garblekit.protocol.lego;

import io.garblekit.circuit.Segment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.protocol.Computation;
import io.garblekit.security.StoreException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** One execution that is ready for its inputs. */
record Built(Terminals terminals, List<Layer> layers) implements AutoCloseable {
    /** Build (Figure 2), for so many executions in one batch of openings. The stock must suffice. */
    static List<StoredRecord> from(Site site, Computation computation, int executions) {
        List<Built> built =
                Stream.generate(() -> take(site, computation)).limit(executions).toList();
        site.openBatch("building circuits", executions, (task, open) -> {
            try (Arena arena = site.toolkit().arena()) {
                Built execution = built.get(task);
                Buffer slots = execution.terminals.firstSlots(arena);
                execution.layers.forEach(layer -> layer.solder(slots, open));
                execution.terminals.keepOutputKeys(slots);
            }
        });
        return built.stream().map(execution -> execution.toRecord(site)).toList();
    }

    /** Takes over the record. */
    static Built read(Site site, Computation computation, StoredRecord record) {
        List<Segment> segments = new ArrayList<>();
        computation.circuit().compiled().forEachSegment(segments::add);
        try (Arena arena = site.toolkit().arena()) {
            Parcel parcel = Parcel.open(record, arena);
            Terminals terminals = Terminals.unpack(site, computation, parcel);
            List<Layer> layers = new ArrayList<>();
            for (Iterator<Segment> left = segments.iterator(); left.hasNext(); ) {
                layers.add(Layer.unpack(site, left, parcel));
            }
            return new Built(terminals, layers);
        }
    }

    @Override
    public void close() {
        terminals.close();
        layers.forEach(Layer::close);
    }

    private StoredRecord toRecord(Site site) {
        Parcel parcel = new Parcel();
        terminals.packInto(parcel);
        layers.forEach(layer -> layer.packInto(parcel));
        try (Arena arena = site.toolkit().arena()) {
            return parcel.toRecord(site.store(), arena);
        }
    }

    private static Built take(Site site, Computation computation) {
        List<Layer> layers = new ArrayList<>();
        Layering.cut(computation.circuit().compiled(), new Layering.Supply() {
            @Override
            public long room() {
                return site.shelf().firstRunGates();
            }

            @Override
            public void advance(long left) {
                if (room() == 0) {
                    throw new StoreException("the stock has too few gates for this circuit");
                }
                site.shelf().skipRun();
            }

            @Override
            public void take(List<Segment> segments, long ands) {
                layers.add(Layer.take(site, segments));
            }
        });
        return new Built(Terminals.take(site, computation), layers);
    }
}
