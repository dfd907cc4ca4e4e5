package io.garblekit.protocol.threeparty;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.Chunk;
import io.garblekit.garbling.Pass;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;
import io.garblekit.protocol.common.TableMask;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** P1 or P2, of section 3.2 of the paper. */
record Garbler(Batch batch) {
    /** Runs the whole protocol with the circuits streamed, and returns this garbler's outputs. */
    List<Bits> stream(List<Bits> inputs) {
        try (Arena outer = batch.toolkit().arena()) {
            // Step 1: P3 gives each garbler a share of its input.
            List<Bits> shares = receiveShares();
            // Step 2: P1 gives P2 the seed from which both make the same circuits.
            Prg seeds = agreeOnSeeds(outer);

            OutputKeys outputKeys = new OutputKeys(batch, outer);
            batch.forEachLanes("garbling", (task, executions, arena) -> {
                CommonMessage common = new CommonMessage(batch, task);
                List<SeededCircuit> circuits = SeededCircuit.allOf(batch, executions, seeds, arena);
                // Steps 3(b) and 4 come first, so that P3 need not store the tables.
                for (int lane = 0; lane < circuits.size(); lane++) {
                    int execution = executions.get(lane);
                    common.send(Steps.COMMITMENTS, circuits.get(lane).header());
                    Buffer openings = circuits.get(lane).open(inputs.get(execution), shares.get(execution));
                    batch.substream(ThreeParty.EVALUATOR, task).send(Steps.OPENINGS, openings);
                }
                // Step 3(a): both garblers send the garbled circuit.
                List<Buffer> zeros =
                        sendCircuits(circuits, Collections.nCopies(circuits.size(), TableMask.NONE), common, arena);
                outputKeys.putAll(executions, zeros, circuits);
            });

            // Steps 5 and 6: P3 evaluates, and returns the labels of this garbler's outputs.
            return outputKeys.receiveAndDecode();
        }
    }

    /** Step 1. */
    List<Bits> receiveShares() {
        try (Arena arena = batch.toolkit().arena()) {
            Buffer message = batch.environment()
                    .channelTo(ThreeParty.EVALUATOR)
                    .receive(Steps.SHARES, arena.take(batch.sharesBytes()));
            CheatingException.unless(
                    message.getLong(0) == batch.firstSerial(),
                    "the evaluator asked for a circuit that is spent, or not due");
            return IntStream.range(0, batch.size())
                    .mapToObj(execution -> Bits.read(
                            batch.shareOf(execution, message), batch.layout().shareBits()))
                    .toList();
        }
    }

    /**
     * Step 2. The other garbler's context also says that it has its shares, so that no part of an unmasked circuit leaves while
     * the evaluator can still choose its input.
     */
    Prg agreeOnSeeds(Arena arena) {
        Channel other = batch.environment().channelTo(1 - batch.role());
        Buffer seed = arena.blocks(1);
        Contexts.send(batch.environment(), 1 - batch.role(), batch.context());
        if (batch.role() == 0) {
            other.send(Steps.SEED, seed.randomize(batch.toolkit().random()));
        }
        Contexts.requireSame(batch.environment(), 1 - batch.role(), batch.context());
        if (batch.role() == 1) {
            other.receive(Steps.SEED, seed);
        }
        return batch.toolkit().prg(batch.context(), seed, arena);
    }

    /** Step 3(a), with soft decoding for the evaluator's outputs alone. Returns the labels of 0 of this garbler's outputs. */
    List<Buffer> sendCircuits(List<SeededCircuit> circuits, List<TableMask> masks, CommonMessage common, Arena arena) {
        Layout layout = batch.layout();
        int lanes = circuits.size();
        Pass pass = batch.garbling()
                .startGarbling(
                        layout.circuit(),
                        circuits.stream().map(SeededCircuit::functionKeys).toList(),
                        arena);
        Buffer room = arena.takePublic(lanes * Chunk.largest(layout.circuit()));
        Chunk.forEach(layout.circuit(), chunk -> {
            Buffer tables = room.slice(0, lanes * chunk.bytes());
            pass.advance(chunk, tables);
            for (int lane = 0; lane < lanes; lane++) {
                masks.get(lane).applyToTables(chunk.offset(), tables.part(lane, lanes));
            }
            common.send(Steps.TABLES, tables);
        });
        List<Buffer> ownZeros = new ArrayList<>();
        Buffer decodings = arena.take(lanes, layout.decodingBytes());
        for (int lane = 0; lane < lanes; lane++) {
            Buffer zeros = pass.outputs(lane, arena);
            WireLabels evaluators = new WireLabels(
                    layout.outputsOf(ThreeParty.EVALUATOR, zeros),
                    circuits.get(lane).delta());
            masks.get(lane)
                    .applyToDecoding(batch.garbling().decoding(evaluators).writeTo(decodings.part(lane, lanes)));
            ownZeros.add(layout.outputsOf(batch.role(), zeros));
        }
        common.send(Steps.DECODING, decodings);
        return ownZeros;
    }
}
