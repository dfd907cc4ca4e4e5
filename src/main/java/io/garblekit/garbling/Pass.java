package io.garblekit.garbling;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import java.util.ArrayList;
import java.util.List;

/** Moves some copies through a circuit together: in full sets of vector lanes, and the rest one by one. */
final class Pass {
    /** Copies that one kernel call handles. Each has {@link #stride} bytes of {@code tables}. */
    private record Lanes(int width, Buffer labels, Buffer hashKeys, Buffer tables) {}

    /** Where one copy lives. */
    private record Seat(Lanes lanes, int lane, Buffer tables) {}

    private final Kernel kernel;
    private final CompiledCircuit circuit;
    private final long tableBytes;
    private final int stride;
    private final List<Lanes> allLanes = new ArrayList<>();
    private final List<Seat> seats = new ArrayList<>();

    private long groupsDone;
    private long streamed;
    /** Each copy's tables from {@code start} to {@code end} are garbled but not yet handed on, or the reverse. */
    private int start;

    private int end;

    Pass(Kernel kernel, CompiledCircuit circuit, int copies, Arena arena) {
        this.kernel = kernel;
        this.circuit = circuit;
        this.tableBytes = circuit.ands() * Kernel.TABLE_BYTES;
        // Segments and chunks need not end together: there is room for most of one and all of the other.
        this.stride = (int) Math.min(tableBytes, 2 * TableStream.CHUNK);
        while (seats.size() < copies) {
            int width = copies - seats.size() >= Kernel.LANES ? Kernel.LANES : 1;
            Lanes lanes = new Lanes(
                    width, arena.blocks(circuit.slots() * width), arena.blocks(width), arena.take(width, stride));
            allLanes.add(lanes);
            for (int lane = 0; lane < width; lane++) {
                seats.add(new Seat(lanes, lane, lanes.tables().item(lane, stride)));
            }
        }
    }

    void load(int copy, Buffer hashKey, Buffer inputLabels) {
        if (inputLabels.size() != circuit.inputBits() * Buffer.BLOCK) {
            throw new IllegalArgumentException("the circuit takes " + circuit.inputBits() + " labels");
        }
        Seat seat = seats.get(copy);
        seat.lanes().hashKeys().item(seat.lane(), Buffer.BLOCK).copyFrom(hashKey);
        slotsFrom(circuit.firstInputSlot(), seat)
                .putColumn(seat.lane(), seat.lanes().width(), inputLabels);
    }

    void loadDelta(int copy, Buffer delta) {
        Seat seat = seats.get(copy);
        slotsFrom(Segment.TRUE_SLOT, seat).item(seat.lane(), Buffer.BLOCK).copyFrom(delta);
    }

    Buffer outputs(int copy, Arena arena) {
        Seat seat = seats.get(copy);
        Buffer labels = arena.blocks(circuit.outputBits());
        slotsFrom(circuit.firstOutputSlot(), seat)
                .getColumn(seat.lane(), seat.lanes().width(), labels);
        return labels;
    }

    void garble(TableStream sink) {
        circuit.forEachSegment(segment -> {
            for (Lanes lanes : allLanes) {
                kernel.garble(segment, lanes.labels(), lanes.hashKeys(), groupsDone, lanes.tables(), end);
            }
            groupsDone += segment.groups();
            end += bytesOf(segment);
            while (end > 0 && end >= nextChunkBytes()) {
                start = streamChunk(sink, 0);
                moveRestToFront();
            }
        });
    }

    void evaluate(TableStream source) {
        circuit.forEachSegment(segment -> {
            if (end - start < bytesOf(segment)) {
                moveRestToFront();
                end += streamChunk(source, end);
            }
            for (Lanes lanes : allLanes) {
                kernel.evaluate(segment, lanes.labels(), lanes.hashKeys(), groupsDone, lanes.tables(), start);
            }
            groupsDone += segment.groups();
            start += bytesOf(segment);
        });
    }

    private int nextChunkBytes() {
        return (int) Math.min(TableStream.CHUNK, tableBytes - streamed);
    }

    /** Returns the chunk's length. */
    private int streamChunk(TableStream stream, int at) {
        int length = nextChunkBytes();
        for (int copy = 0; copy < seats.size(); copy++) {
            stream.transfer(copy, streamed, seats.get(copy).tables().slice(at, length));
        }
        streamed += length;
        return length;
    }

    private void moveRestToFront() {
        for (Seat seat : seats) {
            seat.tables().put(0, seat.tables(), start, end - start);
        }
        end -= start;
        start = 0;
    }

    private static Buffer slotsFrom(int slot, Seat seat) {
        Buffer labels = seat.lanes().labels();
        int offset = slot * seat.lanes().width() * Buffer.BLOCK;
        return labels.slice(offset, labels.size() - offset);
    }

    private static int bytesOf(Segment segment) {
        return (int) segment.ands() * Kernel.TABLE_BYTES;
    }
}
