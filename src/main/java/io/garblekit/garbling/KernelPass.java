package io.garblekit.garbling;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import java.util.ArrayList;
import java.util.List;

/** Moves copies in full sets of vector lanes, and the rest one by one. */
final class KernelPass implements Audit {
    /** Copies that one kernel call handles. */
    private record Lanes(int width, Buffer labels, Buffer hashKeys) {}

    /** Where one copy lives. */
    private record Seat(Lanes lanes, int lane) {}

    private final Kernel.Gates gates;
    private final CompiledCircuit circuit;
    private final List<Lanes> allLanes = new ArrayList<>();
    private final List<Seat> seats = new ArrayList<>();

    KernelPass(Kernel.Gates gates, CompiledCircuit circuit, int copies, Arena arena) {
        this.gates = gates;
        this.circuit = circuit;
        while (seats.size() < copies) {
            int width = copies - seats.size() >= Kernel.LANES ? Kernel.LANES : 1;
            Lanes lanes = new Lanes(width, arena.blocks(circuit.slots() * width), arena.blocks(width));
            allLanes.add(lanes);
            for (int lane = 0; lane < width; lane++) {
                seats.add(new Seat(lanes, lane));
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

    @Override
    public Buffer outputs(int copy, Arena arena) {
        Seat seat = seats.get(copy);
        Buffer labels = arena.blocks(circuit.outputBits());
        slotsFrom(circuit.firstOutputSlot(), seat)
                .getColumn(seat.lane(), seat.lanes().width(), labels);
        return labels;
    }

    @Override
    public void advance(Chunk chunk, Buffer tables) {
        Cursor parts = tables.cursor();
        for (Lanes lanes : allLanes) {
            Buffer own = parts.next(lanes.width() * chunk.bytes());
            long group = chunk.firstGroup();
            int at = 0;
            for (Segment segment : chunk.segments()) {
                gates.run(segment, lanes.labels(), lanes.hashKeys(), group, own, at);
                group += segment.groups();
                at += Chunk.bytesOf(segment);
            }
        }
    }

    @Override
    public long differences(int copy) {
        Seat seat = seats.get(copy);
        Buffer found = slotsFrom(Segment.SCRATCH_SLOT, seat).item(seat.lane(), Buffer.BLOCK);
        return found.getLong(0) | found.getLong(Long.BYTES);
    }

    private static Buffer slotsFrom(int slot, Seat seat) {
        Buffer labels = seat.lanes().labels();
        int offset = slot * seat.lanes().width() * Buffer.BLOCK;
        return labels.slice(offset, labels.size() - offset);
    }
}
