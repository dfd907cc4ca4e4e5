package io.garblekit.protocol.lego;

import io.garblekit.circuit.Segment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.Computation;
import io.garblekit.security.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One execution that is ready for its inputs. */
record Built(Terminals terminals, List<Layer> layers) implements AutoCloseable {
    /** Build (Figure 2), for so many executions in one batch of openings. The stock must suffice. */
    static List<Built> from(Site site, Computation computation, int executions) {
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
        built.forEach(execution -> execution.layers.forEach(Layer::dropHeads));
        return built;
    }

    @Override
    public void close() {
        terminals.close();
        layers.forEach(Layer::close);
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
                layers.add(new Layer(site, segments));
            }
        });
        return new Built(new Terminals(site, computation), layers);
    }
}
