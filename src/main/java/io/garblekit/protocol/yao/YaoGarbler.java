package io.garblekit.protocol.yao;

import io.garblekit.channel.Channel;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.Chunk;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.Pass;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Garbles the circuit afresh for each execution, and sends it with what gives the evaluator the labels of both inputs. */
final class YaoGarbler extends YaoSession {
    private final OtSender ot;

    YaoGarbler(Environment environment, OtSender ot) {
        super(environment);
        this.ot = ot;
    }

    @Override
    protected List<Bits> compute(Computation computation, List<Bits> inputs) {
        int theirBits = computation.inputBits(EVALUATOR);
        try (SenderBatch transfers = ot.extend(inputs.size() * theirBits)) {
            forEachLanes(computation, inputs.size(), (lanes, channel, arena) -> {
                List<GarblingKeys> copies = new ArrayList<>();
                for (int copy = 0; copy < lanes.copies(); copy++) {
                    Bits input = Bits.concat(inputs.subList(lanes.firstOf(copy), lanes.firstOf(copy + 1)));
                    copies.add(sendInputs(
                            input,
                            transfers,
                            lanes.firstOf(copy) * theirBits,
                            lanes.executionsEach() * theirBits,
                            channel,
                            arena));
                }
                sendCircuits(lanes.circuit(), copies, channel, arena);
            });
        }
        return Collections.nCopies(inputs.size(), Bits.zeros(0));
    }

    /** The labels of 0 are chosen to fit what the evaluator gets from the seed and from the correlated OTs. */
    private GarblingKeys sendInputs(
            Bits input, SenderBatch transfers, int firstOt, int otCount, Channel channel, Arena arena) {
        Toolkit toolkit = environment.toolkit();
        Buffer seed = arena.blocks(1).randomize(toolkit.random());
        Buffer delta = arena.blocks(1).randomize(toolkit.random());
        // The two labels of a wire must differ in their colour, the lowest bit.
        delta.putByte(0, delta.getByte(0) | 1);

        channel.send(SEED, seed);
        GarbledInput active = expand(seed, input.length(), arena);
        Buffer own = toolkit.xorWhere(active.labels(), delta, input);
        Buffer theirs = transfers.sendCorrelated(channel, firstOt, otCount, delta, arena);
        return new GarblingKeys(active.hashKey(), new WireLabels(arena.concat(own, theirs), delta));
    }

    private void sendCircuits(CompiledCircuit circuit, List<GarblingKeys> copies, Channel channel, Arena arena) {
        HalfGates garbling = environment.garbling();
        Pass pass = garbling.startGarbling(circuit, copies, arena);
        Buffer room = arena.takePublic(copies.size() * Chunk.largest(circuit));
        Chunk.forEach(circuit, chunk -> {
            Buffer tables = room.slice(0, copies.size() * chunk.bytes());
            pass.advance(chunk, tables);
            channel.send(TABLES, tables);
        });
        for (int copy = 0; copy < copies.size(); copy++) {
            channel.send(DECODING, environment.toolkit().lowestBits(pass.outputs(copy, arena), arena));
        }
    }

    @Override
    public void close() {
        ot.close();
    }
}
