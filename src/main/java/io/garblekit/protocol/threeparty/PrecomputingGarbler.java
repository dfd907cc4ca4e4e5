package io.garblekit.protocol.threeparty;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;
import io.garblekit.protocol.common.TableMask;
import io.garblekit.protocol.spi.FixedInput;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;

/** A garbler of section 5: circuits, commitments and its fixed inputs go ahead, masked, and the rest follows online. */
record PrecomputingGarbler(Batch batch) {
    List<StoredRecord> offline(FixedInput given) {
        Layout layout = batch.layout();
        Garbler garbler = new Garbler(batch);
        FixedInput fixed = given.paddedTo(layout.ownBits(batch.role()));
        FixedWires wires = new FixedWires(fixed.mask());
        StoredRecord[] records = new StoredRecord[batch.size()];
        try (Arena outer = batch.toolkit().arena()) {
            Prg seeds = garbler.agreeOnSeeds(outer);
            batch.environment().channelTo(ThreeParty.EVALUATOR).send(Steps.FIXED_WIRES, outer.copyOf(fixed.mask()));
            batch.forEachLanes("garbling", (task, executions, arena) -> {
                CommonMessage common = new CommonMessage(batch, task);
                List<SeededCircuit> circuits = SeededCircuit.allOf(batch, executions, seeds, arena);
                List<TableMask> masks = new ArrayList<>();
                for (SeededCircuit circuit : circuits) {
                    TableMask mask = circuit.mask();
                    common.send(Steps.COMMITMENTS, circuit.header());
                    common.send(Steps.KEY_COMMITMENTS, circuit.maskCommitments());
                    Buffer early = wires.early(circuit.open(fixed.values(), Bits.zeros(layout.shareBits())), arena);
                    batch.substream(ThreeParty.EVALUATOR, task)
                            .send(Steps.EARLY_OPENINGS, mask.applyToOpenings(batch.role(), early));

                    masks.add(mask);
                }
                List<Buffer> zeros = garbler.sendCircuits(circuits, masks, common, arena);
                for (int lane = 0; lane < circuits.size(); lane++) {
                    int execution = executions.get(lane);
                    records[execution] = keep(execution, circuits.get(lane).seed(), zeros.get(lane), wires, arena);
                }
            });
        }
        return List.of(records);
    }

    /** The records are spent already. A fixed wire is never opened again, whatever the input. */
    List<Bits> online(List<StoredRecord> records, List<Bits> inputs) {
        Layout layout = batch.layout();
        int role = batch.role();
        try (Arena outer = batch.toolkit().arena()) {
            List<Bits> shares = new Garbler(batch).receiveShares();
            requireSpentByBoth(outer);
            OutputKeys outputKeys = new OutputKeys(batch, outer);
            batch.forEachLanes("opening", (task, executions, arena) -> {
                Channel channel = batch.substream(ThreeParty.EVALUATOR, task);
                for (int execution : executions) {
                    Buffer whole = records.get(execution).read(0, arena.take(GarblerRecord.bytes(layout, role)));
                    GarblerRecord record = GarblerRecord.in(whole, layout, role);
                    SeededCircuit circuit =
                            new SeededCircuit(batch, record.serial().getLong(0), record.seed(), arena);
                    FixedWires wires = new FixedWires(Bits.read(record.fixedWires(), layout.ownBits(role)));
                    channel.send(Steps.KEY_PART, circuit.maskKey().part(role, 2));
                    channel.send(
                            Steps.OPENINGS,
                            wires.late(circuit.open(inputs.get(execution), shares.get(execution)), arena));
                    outputKeys.put(execution, record.outputZeros(), circuit.delta());
                }
            });
            return outputKeys.receiveAndDecode();
        }
    }

    /**
     * A record that this garbler opens twice gives away its offset. The evaluator could get that from a garbler whose store was
     * restored, by asking it alone the first time. So each garbler opens only what the other one remembers as spent.
     */
    private void requireSpentByBoth(Arena arena) {
        Channel other = batch.environment().channelTo(1 - batch.role());
        Buffer spent = arena.copyOf(batch.context().child("spent").tag());
        other.send(Steps.SPENT, spent);
        CheatingException.unless(
                other.receive(Steps.SPENT, arena.take(spent.size())).contentEquals(spent),
                "the garblers have spent different records, so one of the other two parties has lied");
    }

    private StoredRecord keep(int execution, Buffer seed, Buffer outputZeros, FixedWires wires, Arena arena) {
        Buffer whole = arena.take(GarblerRecord.bytes(batch.layout(), batch.role()));
        GarblerRecord record = GarblerRecord.in(whole, batch.layout(), batch.role());
        record.serial().putLong(0, batch.firstSerial() + execution);
        record.seed().copyFrom(seed);
        record.outputZeros().copyFrom(outputZeros);
        wires.mask().writeTo(record.fixedWires());
        return batch.environment().store().create(whole);
    }
}
