package io.garblekit.garbling;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Toolkit;
import java.util.ArrayList;
import java.util.List;

/** Runs the gate kernel on copies, in any mode: four at a time, and the rest singly. */
final class KernelPass implements Audit {
    /** Copies that one kernel call handles. */
    private record Lanes(int width, Buffer labels, Buffer hashKeys) {}

    private record Place(Lanes lanes, int lane) {}

    private final Toolkit toolkit;
    private final GateKernel.Mode mode;
    private final CompiledCircuit circuit;
    private final List<Lanes> allLanes = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();

    KernelPass(Toolkit toolkit, GateKernel.Mode mode, CompiledCircuit circuit, int copies, Arena arena) {
        this.toolkit = toolkit;
        this.mode = mode;
        this.circuit = circuit;
        while (places.size() < copies) {
            int width = copies - places.size() >= GateKernel.LANES ? GateKernel.LANES : 1;
            Lanes lanes = new Lanes(width, arena.blocks(circuit.slots() * width), arena.blocks(width));
            allLanes.add(lanes);
            for (int lane = 0; lane < width; lane++) {
                places.add(new Place(lanes, lane));
            }
        }
    }

    void load(int copy, Buffer hashKey, Buffer inputLabels) {
        if (inputLabels.size() != circuit.inputBits() * Buffer.BLOCK) {
            throw new IllegalArgumentException("the circuit takes " + circuit.inputBits() + " labels");
        }
        Place place = places.get(copy);
        place.lanes().hashKeys().item(place.lane(), Buffer.BLOCK).copyFrom(hashKey);
        toolkit.putColumn(
                slotsFrom(circuit.firstInputSlot(), place),
                place.lane(),
                place.lanes().width(),
                inputLabels);
    }

    void loadDelta(int copy, Buffer delta) {
        Place place = places.get(copy);
        slotsFrom(Segment.TRUE_SLOT, place).item(place.lane(), Buffer.BLOCK).copyFrom(delta);
    }

    @Override
    public Buffer outputs(int copy, Arena arena) {
        Place place = places.get(copy);
        return toolkit.getColumn(
                slotsFrom(circuit.firstOutputSlot(), place),
                place.lane(),
                place.lanes().width(),
                arena.blocks(circuit.outputBits()));
    }

    @Override
    public void advance(Chunk chunk, Buffer tables) {
        Cursor parts = tables.cursor();
        for (Lanes lanes : allLanes) {
            Buffer own = parts.next(lanes.width() * chunk.bytes());
            long group = chunk.firstGroup();
            int at = 0;
            for (Segment segment : chunk.segments()) {
                toolkit.kernel().gates().run(mode, segment, lanes.labels(), lanes.hashKeys(), group, own, at);
                group += segment.groups();
                at += Chunk.bytesOf(segment);
            }
        }
    }

    @Override
    public long differences(int copy) {
        Place place = places.get(copy);
        Buffer found = slotsFrom(Segment.SCRATCH_SLOT, place).item(place.lane(), Buffer.BLOCK);
        return found.getLong(0) | found.getLong(Long.BYTES);
    }

    private static Buffer slotsFrom(int slot, Place place) {
        Buffer labels = place.lanes().labels();
        int offset = slot * place.lanes().width() * Buffer.BLOCK;
        return labels.slice(offset, labels.size() - offset);
    }
}
