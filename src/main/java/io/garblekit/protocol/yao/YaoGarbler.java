package io.garblekit.protocol.yao;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.TableStream;
import io.garblekit.garbling.WireLabels;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.Workers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Garbles a fresh circuit for each execution, and sends it with the labels of both inputs. */
final class YaoGarbler extends YaoSession {
    private final OtSender ot;
    private final Domain seedDomain;

    YaoGarbler(Environment environment, OtSender ot) {
        super(environment);
        this.ot = ot;
        this.seedDomain = environment.domain().child("yao seed");
    }

    @Override
    protected List<Bits> compute(Computation computation, List<Bits> inputs) {
        try (SenderBatch transfers = ot.extend(inputs.size() * computation.inputBits(EVALUATOR))) {
            environment.workers().forEach(Workers.laneGroups(inputs.size()), (task, channel) -> {
                try (Arena arena = environment.toolkit().arena()) {
                    List<GarblingKeys> copies = new ArrayList<>();
                    for (Bits input : Workers.laneGroup(inputs, task)) {
                        int execution = task * GateKernel.LANES + copies.size();
                        copies.add(sendInputs(channel, computation, input, transfers, execution, arena));
                    }
                    sendCircuits(channel, computation, copies, arena);
                }
            });
        }
        return Collections.nCopies(inputs.size(), Bits.zeros(0));
    }

    private GarblingKeys sendInputs(
            Channel channel, Computation computation, Bits input, SenderBatch transfers, int execution, Arena arena) {
        Toolkit toolkit = environment.toolkit();
        HalfGates garbling = environment.garbling();
        int theirBits = computation.inputBits(EVALUATOR);
        Prg prg = toolkit.prg(seedDomain, arena.blocks(1).randomize(toolkit.random()), arena);
        GarblingKeys keys = garbling.keys(prg, input.length() + theirBits, arena);

        channel.send(HASH_KEY, keys.hashKey());
        channel.send(GARBLERS_LABELS, garbling.encode(keys.inputs().slice(0, input.length()), input, arena));
        Buffer pair = garbling.encodeBoth(keys.inputs().slice(input.length(), theirBits), Bits.zeros(theirBits), arena);
        transfers.send(channel, execution * theirBits, theirBits, pair);
        return keys;
    }

    private void sendCircuits(Channel channel, Computation computation, List<GarblingKeys> copies, Arena arena) {
        HalfGates garbling = environment.garbling();
        TableStream sink = (copy, offset, chunk) -> channel.send(TABLES, chunk);
        for (WireLabels outputs : garbling.garble(computation.circuit().compiled(), copies, sink, arena)) {
            channel.send(DECODING, arena.copyOf(garbling.decoding(outputs)));
        }
    }

    @Override
    public void close() {
        ot.close();
    }
}
