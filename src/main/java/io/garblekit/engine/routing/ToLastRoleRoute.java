package io.garblekit.engine.routing;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Routes outputs under a protocol whose output goes to the evaluator alone. The garbler gives its shares of the shared outputs
 * and the keys of a {@link OutputSeal}; the evaluator gets its own outputs, and then the garbler's, sealed, which it sends on.
 */
final class ToLastRoleRoute implements OutputRoute {
    static final Step STEP = new Step("sealed-output", "the garbler's sealed output");

    private static final int GARBLER = 0;

    private final List<Port> garblersOutputs;
    private final List<Port> evaluatorsOutputs;
    private final List<Port> sharedOutputs;
    private final List<Port> sealedOutputs;
    private final int agreementBits;
    private final OutputSeal seal;

    ToLastRoleRoute(JobDefinition job, int agreementBits) {
        this.garblersOutputs = job.outputsOf(job.parties().get(GARBLER));
        this.evaluatorsOutputs = job.outputsOf(job.parties().get(1 - GARBLER));
        this.sharedOutputs = garblersOutputs.stream()
                .filter(port -> job.recipientsOf(port).mode() == Access.Mode.SHARED)
                .toList();
        this.sealedOutputs = garblersOutputs.stream()
                .filter(port -> !sharedOutputs.contains(port))
                .toList();
        // A garbler must also hear if its hidden outputs were turned to zeros.
        this.agreementBits = garblersOutputs.isEmpty() && job.hiddenOutputs().isEmpty() ? 0 : agreementBits;
        this.seal = new OutputSeal(
                Port.totalWidth(sealedOutputs) + this.agreementBits,
                job.protocol().statisticalSecurity());
    }

    @Override
    public int addedBits(int role) {
        return role == GARBLER ? Port.totalWidth(sharedOutputs) + seal.keyBits() : 0;
    }

    @Override
    public Wires wire(CircuitBuilder builder, Map<Port, Wires> results, Wires agreement, List<Wires> fresh) {
        Wires garblers = fresh.get(GARBLER);
        Map<Port, Wires> values = new LinkedHashMap<>(results);
        PortValues.pad(values, sharedOutputs, garblers);
        Wires forGarbler =
                PortValues.join(sealedOutputs, values, Wires::concat).append(agreement.slice(0, agreementBits));
        Wires sealed = seal.apply(builder, forGarbler, garblers.slice(Port.totalWidth(sharedOutputs), seal.keyBits()));
        return PortValues.join(evaluatorsOutputs, values, Wires::concat)
                .append(agreement)
                .append(sealed);
    }

    @Override
    public List<Bits> deliver(int role, List<Bits> results, List<Bits> drawn, Channel channel, Toolkit toolkit) {
        if (seal.sealedBits() == 0 && garblersOutputs.isEmpty()) {
            return role == GARBLER ? Collections.nCopies(results.size(), Bits.zeros(0)) : results;
        }
        try (Arena arena = toolkit.arena()) {
            Buffer sealed = arena.take(results.size(), forwardedBytes());
            return role == GARBLER ? asGarbler(drawn, sealed, channel) : asEvaluator(results, sealed, channel);
        }
    }

    @Override
    public List<Port> plainOutputs() {
        return evaluatorsOutputs;
    }

    @Override
    public int forwardedBytes() {
        return Bits.bytesFor(seal.sealedBits());
    }

    private List<Bits> asGarbler(List<Bits> fresh, Buffer sealed, Channel channel) {
        int count = fresh.size();
        if (sealed.size() > 0) {
            channel.receive(STEP, sealed);
        }
        return IntStream.range(0, count)
                .mapToObj(i -> open(Bits.read(sealed.part(i, count), seal.sealedBits()), fresh.get(i)))
                .toList();
    }

    private Bits open(Bits sealed, Bits fresh) {
        Bits opened = seal.open(sealed, fresh.slice(Port.totalWidth(sharedOutputs), seal.keyBits()));
        Map<Port, Bits> values = PortValues.split(sealedOutputs, opened::slice);
        values.putAll(PortValues.split(sharedOutputs, fresh::slice));
        return PortValues.join(garblersOutputs, values, Bits::concat)
                .append(opened.slice(Port.totalWidth(sealedOutputs), agreementBits));
    }

    private List<Bits> asEvaluator(List<Bits> results, Buffer sealed, Channel channel) {
        int ownBits = results.get(0).length() - seal.sealedBits();
        if (sealed.size() > 0) {
            for (int i = 0; i < results.size(); i++) {
                results.get(i).slice(ownBits, seal.sealedBits()).writeTo(sealed.part(i, results.size()));
            }
            channel.send(STEP, sealed);
        }
        return results.stream().map(result -> result.slice(0, ownBits)).toList();
    }
}
