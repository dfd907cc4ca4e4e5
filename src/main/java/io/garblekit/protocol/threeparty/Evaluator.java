package io.garblekit.protocol.threeparty;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.Chunk;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.Pass;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** P3, of section 3.2 of the paper. */
record Evaluator(Batch batch) {
    /** Runs the whole protocol, with the circuits streamed. */
    List<Bits> stream(List<Bits> inputs) {
        Layout layout = batch.layout();
        try (Arena outer = batch.toolkit().arena()) {
            // Step 1: P3 gives each garbler a share of its input.
            List<List<Bits>> shares = sendShares(inputs);
            Results results = new Results(batch, outer);
            batch.forEachLanes("evaluating", (task, executions, arena) -> {
                CommonMessage common = new CommonMessage(batch, task);
                // Steps 3(b) to 5: the garblers must commit alike, and each must open the right commitments.
                List<GarbledInput> copies = new ArrayList<>();
                for (int execution : executions) {
                    Buffer header = common.receive(Steps.COMMITMENTS, arena.take(layout.headerBytes()));
                    Buffer openings = arena.take(layout.wires(), Layout.OPENING_BYTES);
                    for (int garbler : ThreeParty.GARBLERS) {
                        batch.substream(garbler, task)
                                .receive(Steps.OPENINGS, layout.partOf(garbler, openings, Layout.OPENING_BYTES));
                    }
                    copies.add(checkOpenings(
                            batch.firstSerial() + execution, header, openings, shares.get(execution), arena));
                }
                // Steps 3(a) and 5: they must send the same circuit, which P3 evaluates as it arrives.
                Pass pass = batch.garbling().startEvaluating(layout.circuit(), copies, arena);
                receiveTables(common, copies.size(), arena, pass::advance);
                Buffer decodings = common.receive(Steps.DECODING, arena.take(copies.size(), layout.decodingBytes()));
                for (int lane = 0; lane < copies.size(); lane++) {
                    results.put(executions.get(lane), pass.outputs(lane, arena), decodings.part(lane, copies.size()));
                }
            });
            // Step 6: each garbler gets the labels of its own outputs.
            return results.deliver();
        }
    }

    /** Step 1. Returns x3 and x4 for each execution. */
    List<List<Bits>> sendShares(List<Bits> inputs) {
        int bits = batch.layout().shareBits();
        Bits random = Bits.random(batch.size() * bits, batch.toolkit().random());
        List<List<Bits>> shares = new ArrayList<>();
        for (Bits input : inputs) {
            Bits first = random.slice(shares.size() * bits, bits);
            shares.add(List.of(first, first.xor(input)));
        }
        for (int garbler : ThreeParty.GARBLERS) {
            try (Arena arena = batch.toolkit().arena()) {
                Buffer message = arena.take(batch.sharesBytes());
                message.putLong(0, batch.firstSerial());
                for (int execution = 0; execution < batch.size(); execution++) {
                    shares.get(execution).get(garbler).writeTo(batch.shareOf(execution, message));
                }
                batch.environment().channelTo(garbler).send(Steps.SHARES, message);
            }
        }
        return shares;
    }

    /** Hands on each chunk of so many circuits' tables, once the garblers are seen to agree on it. */
    void receiveTables(CommonMessage common, int lanes, Arena arena, BiConsumer<Chunk, Buffer> use) {
        CompiledCircuit circuit = batch.layout().circuit();
        Buffer room = arena.takePublic(lanes * Chunk.largest(circuit));
        Chunk.forEach(
                circuit,
                chunk -> use.accept(chunk, common.receive(Steps.TABLES, room.slice(0, lanes * chunk.bytes()))));
    }

    /** Step 5. A share's labels must open the positions that the share names, or a garbler could flip our input. */
    GarbledInput checkOpenings(long serial, Buffer header, Buffer openings, List<Bits> shares, Arena arena) {
        Layout layout = batch.layout();
        Domain domain = batch.domainOf(serial);
        try (Arena scratch = batch.toolkit().arena()) {
            Buffer labels = scratch.blocks(layout.wires());
            Buffer salts = scratch.blocks(layout.wires());
            batch.toolkit().getColumn(openings, 0, 2, labels);
            batch.toolkit().getColumn(openings, 1, 2, salts);
            for (int garbler : ThreeParty.GARBLERS) {
                Buffer opened = layout.partOf(garbler, labels, Buffer.BLOCK);
                Bits positions = WireLabels.coloursOf(opened.slice(0, layout.ownBits(garbler) * Buffer.BLOCK))
                        .append(shares.get(garbler));
                Buffer expected = batch.toolkit().select(layout.commitmentsOf(garbler, header), positions, scratch);
                CheatingException.unless(
                        batch.scheme()
                                .verify(
                                        SeededCircuit.labelDomain(domain, garbler),
                                        opened,
                                        layout.partOf(garbler, salts, Buffer.BLOCK),
                                        expected),
                        "the " + (garbler == 0 ? "first" : "second")
                                + " garbler did not open the expected commitments");
            }
            return new GarbledInput(
                    header.slice(0, Buffer.BLOCK), layout.functionInputs(batch.toolkit(), labels, arena));
        }
    }
}
