package io.garblekit;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Session;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a batch and gets each role its own outputs: the evaluator passes on those that the circuit sealed for the garbler. */
record Delivery(Wiring wiring, Session session, Channel channel, Toolkit toolkit) {
    static final String STEP = "the garbler's sealed output";

    List<Bits> compute(int role, List<Bits> inputs) {
        try (Arena arena = toolkit.arena()) {
            Buffer sealed =
                    arena.take(inputs.size(), Bits.bytesFor(wiring.seal().sealedBits()));
            return role == Wiring.GARBLER ? asGarbler(inputs, sealed) : asEvaluator(inputs, sealed);
        }
    }

    private List<Bits> asGarbler(List<Bits> inputs, Buffer sealed) {
        Seal seal = wiring.seal();
        int count = inputs.size();
        List<Bits> keys = Stream.generate(() -> Bits.random(seal.keyBits(), toolkit.random()))
                .limit(count)
                .toList();
        session.compute(
                wiring.computation(),
                IntStream.range(0, count)
                        .mapToObj(i -> inputs.get(i).append(keys.get(i)))
                        .toList());
        if (sealed.size() > 0) {
            channel.receive(STEP, sealed);
        }
        return IntStream.range(0, count)
                .mapToObj(i -> seal.open(Bits.read(sealed.part(i, count), seal.sealedBits()), keys.get(i)))
                .toList();
    }

    private List<Bits> asEvaluator(List<Bits> inputs, Buffer sealed) {
        List<Bits> results = session.compute(wiring.computation(), inputs);
        int sealedBits = wiring.seal().sealedBits();
        int ownBits = wiring.computation().outputBits() - sealedBits;
        if (sealed.size() > 0) {
            for (int i = 0; i < results.size(); i++) {
                results.get(i).slice(ownBits, sealedBits).writeTo(sealed.part(i, results.size()));
            }
            channel.send(STEP, sealed);
        }
        return results.stream().map(result -> result.slice(0, ownBits)).toList();
    }
}
