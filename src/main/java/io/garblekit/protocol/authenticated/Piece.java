package io.garblekit.protocol.authenticated;

import io.garblekit.circuit.Segment;
import io.garblekit.memory.Buffer;
import io.garblekit.shares.Production;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of one or more executions that is small enough for the cache, and that goes through the protocol as a whole.
 * An item is one wire of one execution. The items of each kind are numbered in the order of the spans.
 */
final class Piece {
    /** Bounds the memory for a long run of segments with few AND gates. */
    private static final int MOST_SPANS = 1024;

    /**
     * Consecutive wires of one kind, in {@code copies} consecutive executions. Their items go wire by wire, and within a wire
     * copy by copy.
     *
     * @param firstWire counts the wires of this kind in one execution
     * @param firstItem counts the items of this kind in the piece
     * @param segment the gates, if the wires are the outputs of its AND gates
     * @param firstSlot where inputs or outputs lie among the circuit's slots
     */
    record Span(
            Kind kind,
            int execution,
            int copies,
            long firstWire,
            int wires,
            int firstItem,
            @Nullable Segment segment,
            int firstSlot) {
        int items() {
            return wires * copies;
        }

        /** Returns the span's part of a block for each item of its kind. */
        Buffer in(Buffer blocks) {
            return blocks.slice(firstItem * Buffer.BLOCK, items() * Buffer.BLOCK);
        }
    }

    private final List<Span> spans = new ArrayList<>();
    private final Map<Kind, Integer> items = new EnumMap<>(Kind.class);
    private final long gatesBefore;
    private int size;

    Piece(long gatesBefore) {
        this.gatesBefore = gatesBefore;
    }

    List<Span> spans() {
        return spans;
    }

    List<Span> spansOf(Kind kind) {
        return spans.stream().filter(span -> span.kind() == kind).toList();
    }

    int items(Kind kind) {
        return items.getOrDefault(kind, 0);
    }

    /** Returns the items of all kinds. */
    int size() {
        return size;
    }

    /** Returns the AND gates of the call's earlier pieces. */
    long gatesBefore() {
        return gatesBefore;
    }

    /** Returns how many more items fit. */
    int room() {
        return spans.size() == MOST_SPANS ? -1 : Production.TASK_SIZE - size;
    }

    void add(Span span) {
        spans.add(span);
        items.merge(span.kind(), span.items(), Integer::sum);
        size += span.items();
    }
}
