package io.garblekit.protocol.threeparty;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.TableStream;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.common.TableMask;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The evaluator of section 5: it compares and stores masked circuits, and online it gets their keys and its own labels. */
record PrecomputingEvaluator(Batch batch) {
    List<StoredRecord> offline() {
        Layout layout = batch.layout();
        List<FixedWires> fixed =
                ThreeParty.GARBLERS.stream().map(this::receiveFixedWires).toList();
        int frontBytes = EvaluatorRecord.frontBytes(layout);
        List<StoredRecord> records = Stream.generate(
                        () -> batch.environment().store().createPublic(EvaluatorRecord.bytes(layout)))
                .limit(batch.size())
                .toList();
        batch.forEachLanes("receiving circuits", (task, executions, arena) -> {
            int lanes = executions.size();
            CommonMessage common = new CommonMessage(batch, task);
            List<Buffer> fronts = new ArrayList<>();
            for (int execution : executions) {
                fronts.add(receiveFront(task, execution, common, fixed, arena));
            }
            new Evaluator(batch).receiveTables(common, lanes, arena, (chunk, tables) -> {
                for (int lane = 0; lane < lanes; lane++) {
                    records.get(executions.get(lane)).write(frontBytes + chunk.offset(), tables.part(lane, lanes));
                }
            });
            Buffer decodings = common.receive(Steps.DECODING, arena.take(lanes, layout.decodingBytes()));
            for (int lane = 0; lane < lanes; lane++) {
                EvaluatorRecord.in(fronts.get(lane), layout).decoding().copyFrom(decodings.part(lane, lanes));
                records.get(executions.get(lane)).write(0, fronts.get(lane));
            }
        });
        return records;
    }

    List<Bits> online(List<StoredRecord> records, List<Bits> inputs) {
        Layout layout = batch.layout();
        Evaluator evaluator = new Evaluator(batch);
        int frontBytes = EvaluatorRecord.frontBytes(layout);
        try (Arena outer = batch.toolkit().arena()) {
            List<List<Bits>> shares = evaluator.sendShares(inputs);
            Results results = new Results(batch, outer);
            batch.forEachLanes("evaluating", (task, executions, arena) -> {
                List<GarbledInput> copies = new ArrayList<>();
                List<TableMask> masks = new ArrayList<>();
                List<Buffer> decodings = new ArrayList<>();
                for (int execution : executions) {
                    EvaluatorRecord record =
                            EvaluatorRecord.in(records.get(execution).read(0, arena.take(frontBytes)), layout);
                    long serial = record.serial().getLong(0);
                    TableMask mask = receiveMask(task, batch.domainOf(serial), record, arena);
                    Buffer openings = receiveOpenings(task, record, mask, arena);
                    copies.add(
                            evaluator.checkOpenings(serial, record.header(), openings, shares.get(execution), arena));
                    masks.add(mask);
                    decodings.add(mask.applyToDecoding(record.decoding()));
                }
                TableStream tables = (lane, offset, chunk) ->
                        masks.get(lane).unmaskTables(offset, records.get(executions.get(lane)), frontBytes, chunk);
                List<Buffer> outputs = batch.garbling().evaluate(layout.circuit(), copies, tables, arena);
                for (int lane = 0; lane < copies.size(); lane++) {
                    results.put(executions.get(lane), outputs.get(lane), decodings.get(lane));
                }
            });
            return results.deliver();
        }
    }

    private FixedWires receiveFixedWires(int garbler) {
        int bits = batch.layout().ownBits(garbler);
        try (Arena arena = batch.toolkit().arena()) {
            Channel channel = batch.environment().channelTo(garbler);
            return new FixedWires(Bits.read(channel.receive(Steps.FIXED_WIRES, arena.take(Bits.bytesFor(bits))), bits));
        }
    }

    private Buffer receiveFront(int task, int execution, CommonMessage common, List<FixedWires> fixed, Arena arena) {
        Buffer front = arena.take(EvaluatorRecord.frontBytes(batch.layout()));
        EvaluatorRecord record = EvaluatorRecord.in(front, batch.layout());
        record.serial().putLong(0, batch.firstSerial() + execution);
        common.receive(Steps.COMMITMENTS, record.header());
        common.receive(Steps.KEY_COMMITMENTS, record.keyCommitments());
        for (int garbler : ThreeParty.GARBLERS) {
            FixedWires wires = fixed.get(garbler);
            wires.mask().writeTo(record.fixedWires().get(garbler));
            Buffer early = record.earlyOpenings().get(garbler).slice(0, wires.count() * Layout.OPENING_BYTES);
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
        Layout layout = batch.layout();
        Buffer openings = arena.take(layout.wires(), Layout.OPENING_BYTES);
        for (int garbler : ThreeParty.GARBLERS) {
            FixedWires wires = new FixedWires(Bits.read(record.fixedWires().get(garbler), layout.ownBits(garbler)));
            Buffer own = layout.partOf(garbler, openings, Layout.OPENING_BYTES);
            Buffer early = record.earlyOpenings().get(garbler).slice(0, wires.count() * Layout.OPENING_BYTES);
            Buffer late = batch.substream(garbler, task).receive(Steps.OPENINGS, arena.take(own.size() - early.size()));
            wires.merge(mask.applyToOpenings(garbler, early), late, own);
        }
        return openings;
    }
}
