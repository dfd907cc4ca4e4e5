package io.garblekit.protocol.lego;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.List;
import java.util.function.Function;

/** The trays of one execution's inputs and outputs, and once it is built, the commitments to its output keys. */
final class CircuitEnds implements AutoCloseable {
    private final PartyState party;
    private final CompiledCircuit circuit;
    private final long serial;
    private final List<StoredRecord> inputs;
    private final List<StoredRecord> outputs;
    private final StoredRecord outputKeys;

    private CircuitEnds(
            PartyState party,
            Computation computation,
            long serial,
            List<StoredRecord> inputs,
            List<StoredRecord> outputs,
            StoredRecord outputKeys) {
        this.party = party;
        this.circuit = computation.circuit().compiled();
        this.serial = serial;
        this.inputs = inputs;
        this.outputs = outputs;
        this.outputKeys = outputKeys;
    }

    /** Takes its trays from the stock. */
    static CircuitEnds take(PartyState party, Computation computation) {
        CompiledCircuit circuit = computation.circuit().compiled();
        return new CircuitEnds(
                party,
                computation,
                party.serial(),
                party.stock().takeInputs(circuit.inputBits()),
                party.stock().takeOutputs(computation.revealedBits()),
                party.store().create((long) circuit.outputBits() * party.code().itemBytes()));
    }

    static CircuitEnds unpack(PartyState party, Computation computation, RecordPack pack) {
        return new CircuitEnds(
                party, computation, pack.nextNumber(), pack.nextParts(), pack.nextParts(), pack.nextPart());
    }

    void packInto(RecordPack pack) {
        pack.add(serial).addAll(inputs).addAll(outputs).add(outputKeys);
    }

    long serial() {
        return serial;
    }

    List<InputTray> inputTrays(Arena arena) {
        return inputs.stream()
                .map(tray -> InputTray.read(tray, party.code(), arena))
                .toList();
    }

    /** Returns the commitments of all the circuit's slots before its first gate. */
    Buffer firstSlots(Arena arena) {
        int itemBytes = party.code().itemBytes();
        Buffer slots = arena.take(circuit.slots(), itemBytes);
        slots.item(Segment.TRUE_SLOT, itemBytes).copyFrom(party.delta());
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
        int itemBytes = party.code().itemBytes();
        outputKeys.write(0, lastSlots.slice(circuit.firstOutputSlot() * itemBytes, circuit.outputBits() * itemBytes));
    }

    Buffer outputKeys(int first, int count, Arena arena) {
        return outputKeys.read(
                (long) first * party.code().itemBytes(),
                arena.take(count, party.code().itemBytes()));
    }

    /** Returns the commitments to D_j = v_j ⊕ K⁰_j, whose lowest bits decode so many outputs. */
    Buffer decoders(int count, Arena arena) {
        Buffer blinders = arena.take(outputs.size(), trayBytes());
        for (int tray = 0; tray < outputs.size(); tray++) {
            outputs.get(tray).read(0, blinders.item(tray, trayBytes()));
        }
        return party.toolkit()
                .xor(
                        outputKeys(0, count, arena),
                        blinders.slice(0, count * party.code().itemBytes()));
    }

    /** Returns the lowest bit of each blinder v_j. */
    Bits blinderBits(int count, Arena arena) {
        return Bits.concat(outputs.stream()
                        .map(tray -> Bits.read(tray.read(trayBytes(), arena.take(Trays.OUTPUTS / 8)), Trays.OUTPUTS))
                        .toList())
                .slice(0, count);
    }

    /** Returns one field of all the trays, end to end. */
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
        return Trays.OUTPUTS * party.code().itemBytes();
    }
}
