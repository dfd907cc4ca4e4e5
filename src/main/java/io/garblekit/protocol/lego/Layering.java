package io.garblekit.protocol.lego;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;

/**
 * Cuts a circuit into layers. All buckets of a layer have one size, so a layer ends where its run of the stock has no room
 * for the next segment, and the rest of that run is dropped.
 */
final class Layering {
    /** Bounds the memory for a long run of segments with few AND gates. */
    static final int MOST_SEGMENTS = 1 << 16;

    /**
     * Where the gates come from. {@code room} returns the gates left in the current run. {@code advance} moves on to another run,
     * given the AND gates that the circuit has left. {@code take} uses whole trays for some segments, given their AND gates.
     */
    record Supply(LongSupplier room, LongConsumer advance, ObjLongConsumer<List<Segment>> take) {}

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
        Supply dryRun = new Supply(
                rooms::getFirst,
                left -> rooms.removeFirst(),
                (segments, count) ->
                        rooms.addFirst(rooms.removeFirst() - Trays.needed(count, Trays.GATES) * Trays.GATES));
        for (int execution = 0; execution < executions; execution++) {
            cut(circuit, dryRun);
        }
        return plenty - rooms.getLast();
    }

    private void add(Segment segment) {
        if (pending.size() == MOST_SEGMENTS
                || ands + segment.ands() > supply.room().getAsLong()) {
            flush();
        }
        while (segment.ands() > supply.room().getAsLong()) {
            supply.advance().accept(left);
        }
        pending.add(segment);
        ands += segment.ands();
        left -= segment.ands();
    }

    private void flush() {
        if (!pending.isEmpty()) {
            supply.take().accept(pending, ands);
        }
        pending.clear();
        ands = 0;
    }
}
