package io.garblekit.protocol.yao;

import io.garblekit.channel.Channel;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.Chunk;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.Pass;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import java.util.ArrayList;
import java.util.List;

/** Gets the labels of its input by OT, and evaluates the garbler's tables as they arrive. */
final class YaoEvaluator extends YaoSession {
    private final OtReceiver ot;

    YaoEvaluator(Environment environment, OtReceiver ot) {
        super(environment);
        this.ot = ot;
    }

    @Override
    protected List<Bits> compute(Computation computation, List<Bits> inputs) {
        int outputBits = computation.outputBits();
        Bits[] outputs = new Bits[inputs.size()];
        try (ReceiverBatch transfers = ot.extend(Bits.concat(inputs))) {
            forEachLanes(computation, inputs.size(), (lanes, channel, arena) -> {
                List<GarbledInput> copies = new ArrayList<>();
                for (int copy = 0; copy < lanes.copies(); copy++) {
                    copies.add(receiveInputs(computation, lanes, copy, transfers, channel, arena));
                }
                Bits results = evaluate(lanes.circuit(), copies, channel, arena);
                for (int i = 0; i < lanes.copies() * lanes.executionsEach(); i++) {
                    outputs[lanes.first() + i] = results.slice(i * outputBits, outputBits);
                }
            });
        }
        return List.of(outputs);
    }

    private GarbledInput receiveInputs(
            Computation computation,
            Packing.Lanes lanes,
            int copy,
            ReceiverBatch transfers,
            Channel channel,
            Arena arena) {
        int ownBits = computation.inputBits(EVALUATOR);
        Buffer seed = channel.receive(SEED, arena.blocks(1));
        GarbledInput theirs = expand(seed, lanes.executionsEach() * computation.inputBits(GARBLER), arena);
        Buffer own = transfers.receiveCorrelated(
                channel, lanes.firstOf(copy) * ownBits, lanes.executionsEach() * ownBits, arena);
        return new GarbledInput(theirs.hashKey(), arena.concat(theirs.labels(), own));
    }

    /** Returns the outputs of all the copies. */
    private Bits evaluate(CompiledCircuit circuit, List<GarbledInput> copies, Channel channel, Arena arena) {
        Toolkit toolkit = environment.toolkit();
        Pass pass = environment.garbling().startEvaluating(circuit, copies, arena);
        Buffer room = arena.takePublic(copies.size() * Chunk.largest(circuit));
        Chunk.forEach(
                circuit,
                chunk -> pass.advance(chunk, channel.receive(TABLES, room.slice(0, copies.size() * chunk.bytes()))));

        List<Bits> outputs = new ArrayList<>();
        for (int copy = 0; copy < copies.size(); copy++) {
            Buffer decoding = channel.receive(DECODING, arena.take(Bits.bytesFor(circuit.outputBits())));
            Buffer colours = toolkit.lowestBits(pass.outputs(copy, arena), arena);
            outputs.add(Bits.read(toolkit.xor(colours, decoding), circuit.outputBits()));
        }
        return Bits.concat(outputs);
    }

    @Override
    public void close() {
        ot.close();
    }
}
