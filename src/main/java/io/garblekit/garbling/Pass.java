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
    /** Copies that one kernel call handles. Each has room for a chunk in {@code tables}. */
    private record Lanes(int width, Buffer labels, Buffer hashKeys, Buffer tables) {}

    /** Where one copy lives. */
    private record Seat(Lanes lanes, int lane, Buffer tables) {}

    private final Kernel kernel;
    private final CompiledCircuit circuit;

    private final List<Lanes> allLanes = new ArrayList<>();
    private final List<Seat> seats = new ArrayList<>();

    private long groupsDone;

    Pass(Kernel kernel, CompiledCircuit circuit, int copies, Arena arena) {
        this.kernel = kernel;
        this.circuit = circuit;
        int stride = Chunks.largest(circuit);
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
        Chunks.forEach(circuit, (segments, offset, bytes) -> {
            run(segments, kernel::garble);
            stream(sink, offset, bytes);
        });
    }

    void evaluate(TableStream source) {
        Chunks.forEach(circuit, (segments, offset, bytes) -> {
            stream(source, offset, bytes);
            run(segments, kernel::evaluate);
        });
    }

    private interface Gates {
        void run(Segment segment, Buffer labels, Buffer hashKeys, long firstGroup, Buffer tables, int tableOffset);
    }

    private void run(List<Segment> segments, Gates gates) {
        int at = 0;
        for (Segment segment : segments) {
            for (Lanes lanes : allLanes) {
                gates.run(segment, lanes.labels(), lanes.hashKeys(), groupsDone, lanes.tables(), at);
            }
            groupsDone += segment.groups();
            at += Chunks.bytesOf(segment);
        }
    }

    private void stream(TableStream stream, long offset, int bytes) {
        for (int copy = 0; copy < seats.size() && bytes > 0; copy++) {
            stream.transfer(copy, offset, seats.get(copy).tables().slice(0, bytes));
        }
    }

    private static Buffer slotsFrom(int slot, Seat seat) {
        Buffer labels = seat.lanes().labels();
        int offset = slot * seat.lanes().width() * Buffer.BLOCK;
        return labels.slice(offset, labels.size() - offset);
    }
}
