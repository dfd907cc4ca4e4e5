package io.garblekit.protocol.threeparty;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.TableStream;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.TableMask;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The evaluator of section 5: it compares and stores masked circuits, and online it gets their keys and its own labels. */
record PrecomputingEvaluator(Batch batch) {
    List<StoredRecord> offline() {
        Design design = batch.design();
        List<FixedWires> fixed =
                ThreeParty.GARBLERS.stream().map(this::receiveFixedWires).toList();
        int frontBytes = EvaluatorRecord.frontBytes(design);
        List<StoredRecord> records = Stream.generate(
                        () -> batch.environment().store().createPublic(EvaluatorRecord.bytes(design)))
                .limit(batch.size())
                .toList();
        batch.forEachLanes("receiving circuits", (task, executions, arena) -> {
            int lanes = executions.size();
            CommonMessage common = new CommonMessage(batch, task, arena);
            List<Buffer> fronts = new ArrayList<>();
            for (int execution : executions) {
                fronts.add(receiveFront(task, execution, common, fixed, arena));
            }
            new Evaluator(batch).receiveTables(common, lanes, arena, (chunk, tables) -> {
                for (int lane = 0; lane < lanes; lane++) {
                    records.get(executions.get(lane)).write(frontBytes + chunk.offset(), tables.part(lane, lanes));
                }
            });
            Buffer decodings = common.receive(Steps.DECODING, arena.take(lanes, design.decodingBytes()));
            for (int lane = 0; lane < lanes; lane++) {
                EvaluatorRecord.in(fronts.get(lane), design).decoding().copyFrom(decodings.part(lane, lanes));
                records.get(executions.get(lane)).write(0, fronts.get(lane));
            }
        });
        return records;
    }

    List<Bits> online(List<StoredRecord> records, List<Bits> inputs) {
        Design design = batch.design();
        Evaluator evaluator = new Evaluator(batch);
        int frontBytes = EvaluatorRecord.frontBytes(design);
        try (Arena outer = batch.toolkit().arena()) {
            List<List<Bits>> shares = evaluator.sendShares(inputs);
            Results results = new Results(batch, outer);
            batch.forEachLanes("evaluating", (task, executions, arena) -> {
                List<GarbledInput> copies = new ArrayList<>();
                List<TableMask> masks = new ArrayList<>();
                List<Buffer> decodings = new ArrayList<>();
                for (int execution : executions) {
                    EvaluatorRecord record =
                            EvaluatorRecord.in(records.get(execution).read(0, arena.take(frontBytes)), design);
                    long serial = record.serial().getLong(0);
                    TableMask mask = receiveMask(task, batch.domainOf(serial), record, arena);
                    Buffer openings = receiveOpenings(task, record, mask, arena);
                    copies.add(
                            evaluator.checkOpenings(serial, record.header(), openings, shares.get(execution), arena));
                    masks.add(mask);
                    decodings.add(mask.applyToDecoding(record.decoding()));
                }
                TableStream tables = (lane, offset, chunk) -> masks.get(lane)
                        .applyToTables(offset, records.get(executions.get(lane)).read(frontBytes + offset, chunk));
                List<Buffer> outputs = batch.garbling().evaluate(design.circuit(), copies, tables, arena);
                for (int lane = 0; lane < copies.size(); lane++) {
                    results.put(executions.get(lane), outputs.get(lane), decodings.get(lane));
                }
            });
            return results.deliver();
        }
    }

    private FixedWires receiveFixedWires(int garbler) {
        int bits = batch.design().ownBits(garbler);
        try (Arena arena = batch.toolkit().arena()) {
            Channel channel = batch.environment().channelTo(garbler);
            return new FixedWires(Bits.read(channel.receive(Steps.FIXED_WIRES, arena.take(Bits.bytesFor(bits))), bits));
        }
    }

    private Buffer receiveFront(int task, int execution, CommonMessage common, List<FixedWires> fixed, Arena arena) {
        Buffer front = arena.take(EvaluatorRecord.frontBytes(batch.design()));
        EvaluatorRecord record = EvaluatorRecord.in(front, batch.design());
        record.serial().putLong(0, batch.firstSerial() + execution);
        common.receive(Steps.COMMITMENTS, record.header());
        common.receive(Steps.KEY_COMMITMENTS, record.keyCommitments());
        for (int garbler : ThreeParty.GARBLERS) {
            FixedWires wires = fixed.get(garbler);
            wires.mask().writeTo(record.fixedWires().get(garbler));
            Buffer early = record.earlyOpenings().get(garbler).slice(0, wires.count() * Design.OPENING_BYTES);
            batch.substream(garbler, task).receive(Steps.EARLY_OPENINGS, early);
        }
        return front;
    }

    private TableMask receiveMask(int task, Domain circuit, EvaluatorRecord record, Arena arena) {
        Buffer key = arena.take(MaskKey.BYTES);
        ThreeParty.GARBLERS.forEach(
                garbler -> batch.substream(garbler, task).receive(Steps.KEY_PART, key.part(garbler, 2)));
        CheatingException.unless(
                MaskKey.commitTo(batch.toolkit(), circuit, key, arena).contentEquals(record.keyCommitments()),
                "a garbler's part of the mask's key does not match its commitment");
        return MaskKey.maskOf(batch.toolkit(), circuit, key, arena);
    }

    private Buffer receiveOpenings(int task, EvaluatorRecord record, TableMask mask, Arena arena) {
        Design design = batch.design();
        Buffer openings = arena.take(design.wires(), Design.OPENING_BYTES);
        for (int garbler : ThreeParty.GARBLERS) {
            FixedWires wires = new FixedWires(Bits.read(record.fixedWires().get(garbler), design.ownBits(garbler)));
            Buffer own = design.partOf(garbler, openings, Design.OPENING_BYTES);
            Buffer early = record.earlyOpenings().get(garbler).slice(0, wires.count() * Design.OPENING_BYTES);
            Buffer late = batch.substream(garbler, task).receive(Steps.OPENINGS, arena.take(own.size() - early.size()));
            wires.merge(mask.applyToOpenings(garbler, early), late, own);
        }
        return openings;
    }
}
