package io.garblekit.protocol.lego;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Cuts a circuit into layers. All buckets of a layer have one size, so a layer ends where its run of the stock has no room
 * for the next segment, and the rest of that run is dropped.
 */
final class Layering {
    /** Bounds the memory for a long run of segments with few AND gates. */
    static final int MOST_SEGMENTS = 1 << 16;

    /** Where the gates come from. */
    interface Supply {
        /** Returns the gates left in the current run. */
        long room();

        /** Moves on to another run. The circuit has so many AND gates left. */
        void advance(long left);

        /** Uses whole trays for these segments. */
        void take(List<Segment> segments, long ands);
    }

    private final Supply supply;
    private final List<Segment> pending = new ArrayList<>();
    private long ands;
    private long left;

    private Layering(Supply supply, long ands) {
        this.supply = supply;
        this.left = ands;
    }

    static void cut(CompiledCircuit circuit, Supply supply) {
        Layering layering = new Layering(supply, circuit.ands());
        circuit.forEachSegment(layering::add);
        layering.flush();
    }

    /** Returns the gates that so many executions lack after these runs, if the missing ones come as one more run. */
    static long shortfall(CompiledCircuit circuit, int executions, List<StockStore.Run> runs) {
        Deque<Long> rooms = runs.stream().map(StockStore.Run::gates).collect(Collectors.toCollection(ArrayDeque::new));
        long plenty = Long.MAX_VALUE / 2;
        rooms.add(plenty);
        Supply dryRun = new Supply() {
            @Override
            public long room() {
                return rooms.getFirst();
            }

            @Override
            public void advance(long left) {
                rooms.removeFirst();
            }

            @Override
            public void take(List<Segment> segments, long count) {
                rooms.addFirst(rooms.removeFirst() - Trays.needed(count, Trays.GATES) * Trays.GATES);
            }
        };
        for (int execution = 0; execution < executions; execution++) {
            cut(circuit, dryRun);
        }
        return plenty - rooms.getLast();
    }

    private void add(Segment segment) {
        if (pending.size() == MOST_SEGMENTS || ands + segment.ands() > supply.room()) {
            flush();
        }
        while (segment.ands() > supply.room()) {
            supply.advance(left);
        }
        pending.add(segment);
        ands += segment.ands();
        left -= segment.ands();
    }

    private void flush() {
        if (!pending.isEmpty()) {
            supply.take(pending, ands);
        }
        pending.clear();
        ands = 0;
    }
}
