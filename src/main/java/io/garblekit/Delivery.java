package io.garblekit;

import io.garblekit.channel.Channel;
import io.garblekit.circuit.Port;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Session;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a batch around the protocol: compares the public inputs before it, and gets each role its outputs after it. */
record Delivery(Wiring wiring, Session session, Channel channel, Toolkit toolkit) {
    static final String PUBLIC_INPUTS = "the public inputs";
    static final String SEALED_OUTPUT = "the garbler's sealed output";

    List<Bits> compute(int role, List<Bits> inputs) {
        try (Arena arena = toolkit.arena()) {
            comparePublicInputs(role, inputs, arena);
            Buffer sealed =
                    arena.take(inputs.size(), Bits.bytesFor(wiring.seal().sealedBits()));
            return role == Wiring.GARBLER ? asGarbler(inputs, sealed) : asEvaluator(inputs, sealed);
        }
    }

    /** They ride with the evaluator's first message, so an honest mistake is named before the garbler sends anything. */
    private void comparePublicInputs(int role, List<Bits> inputs, Arena arena) {
        List<Port> ports = wiring.publicInputs();
        if (ports.isEmpty()) {
            return;
        }
        int count = inputs.size();
        Buffer message = arena.take(count, Bits.bytesFor(Port.totalWidth(ports)));
        if (role == Wiring.EVALUATOR) {
            IntStream.range(0, count)
                    .forEach(i -> wiring.publicPart(role, inputs.get(i)).writeTo(message.part(i, count)));
            channel.send(PUBLIC_INPUTS, message);
            return;
        }
        channel.receive(PUBLIC_INPUTS, message);
        for (int i = 0; i < count; i++) {
            Outputs own = new Outputs(ports, wiring.publicPart(role, inputs.get(i)));
            Outputs theirs = new Outputs(ports, Bits.read(message.part(i, count), Port.totalWidth(ports)));
            for (Port port : ports) {
                if (!own.bits(port.name()).equals(theirs.bits(port.name()))) {
                    throw new Terms.Mismatch("the parties differ in the public input " + port.name());
                }
            }
        }
    }

    private List<Bits> asGarbler(List<Bits> inputs, Buffer sealed) {
        int count = inputs.size();
        List<Bits> fresh = Stream.generate(() -> Bits.random(wiring.freshBits(), toolkit.random()))
                .limit(count)
                .toList();
        session.compute(
                wiring.computation(),
                IntStream.range(0, count)
                        .mapToObj(i -> inputs.get(i).append(fresh.get(i)))
                        .toList());
        if (sealed.size() > 0) {
            channel.receive(SEALED_OUTPUT, sealed);
        }
        return IntStream.range(0, count)
                .mapToObj(i -> wiring.garblersOutputs(
                        Bits.read(sealed.part(i, count), wiring.seal().sealedBits()), fresh.get(i)))
                .toList();
    }

    private List<Bits> asEvaluator(List<Bits> inputs, Buffer sealed) {
        List<Bits> results = session.compute(wiring.computation(), inputs);
        List<Bits> own = results.stream().map(wiring::evaluatorsOutputs).toList();
        if (sealed.size() > 0) {
            for (int i = 0; i < results.size(); i++) {
                wiring.sealedPart(results.get(i)).writeTo(sealed.part(i, results.size()));
            }
            channel.send(SEALED_OUTPUT, sealed);
        }
        return own;
    }
}
