package io.garblekit.protocol.lego;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.protocol.Computation;
import java.util.List;
import java.util.function.Function;

/** The trays of one execution's inputs and outputs, and once it is built, the commitments to its output keys. */
final class Terminals implements AutoCloseable {
    private final Site site;
    private final CompiledCircuit circuit;
    private final long serial;
    private final List<StoredRecord> inputs;
    private final List<StoredRecord> outputs;
    private final StoredRecord outputKeys;

    private Terminals(
            Site site,
            Computation computation,
            long serial,
            List<StoredRecord> inputs,
            List<StoredRecord> outputs,
            StoredRecord outputKeys) {
        this.site = site;
        this.circuit = computation.circuit().compiled();
        this.serial = serial;
        this.inputs = inputs;
        this.outputs = outputs;
        this.outputKeys = outputKeys;
    }

    /** Takes its trays from the shelf. */
    static Terminals take(Site site, Computation computation) {
        CompiledCircuit circuit = computation.circuit().compiled();
        return new Terminals(
                site,
                computation,
                site.serial(),
                site.shelf().takeInputs(circuit.inputBits()),
                site.shelf().takeOutputs(computation.revealedBits()),
                site.store().create((long) circuit.outputBits() * site.code().itemBytes()));
    }

    static Terminals unpack(Site site, Computation computation, Parcel parcel) {
        return new Terminals(
                site, computation, parcel.nextNumber(), parcel.nextParts(), parcel.nextParts(), parcel.nextPart());
    }

    void packInto(Parcel parcel) {
        parcel.add(serial).addAll(inputs).addAll(outputs).add(outputKeys);
    }

    long serial() {
        return serial;
    }

    List<InputTray> inputTrays(Arena arena) {
        return inputs.stream()
                .map(tray -> InputTray.read(tray, site.code(), arena))
                .toList();
    }

    /** The commitments of all the circuit's slots before its first gate. */
    Buffer firstSlots(Arena arena) {
        int itemBytes = site.code().itemBytes();
        Buffer slots = arena.take(circuit.slots(), itemBytes);
        slots.item(Segment.TRUE_SLOT, itemBytes).copyFrom(site.delta());
        for (int first = 0; first < circuit.inputBits(); first += Trays.INPUTS) {
            int count = Math.min(Trays.INPUTS, circuit.inputBits() - first);
            inputs.get(first / Trays.INPUTS)
                    .read(
                            InputTray.WIRES_AT,
                            slots.slice((circuit.firstInputSlot() + first) * itemBytes, count * itemBytes));
        }
        return slots;
    }

    void keepOutputKeys(Buffer lastSlots) {
        int itemBytes = site.code().itemBytes();
        outputKeys.write(0, lastSlots.slice(circuit.firstOutputSlot() * itemBytes, circuit.outputBits() * itemBytes));
    }

    Buffer outputKeys(int first, int count, Arena arena) {
        return outputKeys.read(
                (long) first * site.code().itemBytes(),
                arena.take(count, site.code().itemBytes()));
    }

    /** The commitments to D_j = v_j ⊕ K⁰_j, whose lowest bits decode so many outputs. */
    Buffer decoders(int count, Arena arena) {
        Buffer blinders = arena.take(outputs.size(), trayBytes());
        for (int tray = 0; tray < outputs.size(); tray++) {
            outputs.get(tray).read(0, blinders.item(tray, trayBytes()));
        }
        return site.toolkit()
                .xor(
                        outputKeys(0, count, arena),
                        blinders.slice(0, count * site.code().itemBytes()));
    }

    /** Each lsb(v_j). */
    Bits blinderBits(int count, Arena arena) {
        return Bits.concat(outputs.stream()
                        .map(tray -> Bits.read(tray.read(trayBytes(), arena.take(Trays.OUTPUTS / 8)), Trays.OUTPUTS))
                        .toList())
                .slice(0, count);
    }

    /** One field of all the trays, end to end. */
    static Buffer join(List<InputTray> trays, Function<InputTray, Buffer> field, Arena arena) {
        return arena.concat(trays.stream().map(field).toArray(Buffer[]::new));
    }

    @Override
    public void close() {
        inputs.forEach(StoredRecord::close);
        outputs.forEach(StoredRecord::close);
        outputKeys.close();
    }

    private int trayBytes() {
        return Trays.OUTPUTS * site.code().itemBytes();
    }
}
