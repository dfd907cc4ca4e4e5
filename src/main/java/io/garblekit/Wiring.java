package io.garblekit;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Plan;
import io.garblekit.security.CheatingException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Turns a job into a computation with one input for each role and one output for the evaluator.
 *
 * <ul>
 *   <li>The garbler gives its own inputs, its shares of the shared outputs, and the keys of the {@link Seal}.
 *   <li>The evaluator gets its own outputs, and then the garbler's, sealed.
 *   <li>Both give every public input. Comparing them over the channel does not bind a cheater, so the circuit compares
 *       them too: if they differ it gives only zeros, and each role's outputs end in a bit that says whether they agreed.
 * </ul>
 */
final class Wiring {
    static final int GARBLER = 0;
    static final int EVALUATOR = 1;

    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    private final List<List<Port>> inputs;
    private final List<List<Port>> outputs;
    private final List<Port> publicInputs;
    private final List<Port> sharedOutputs;
    private final List<Port> sealedOutputs;
    private final boolean checksPublicInputs;
    private final Seal seal;
    private final Computation computation;

    Wiring(Job job) {
        Circuit circuit = job.circuit();
        OptionalInt security = job.protocol().statisticalSecurity();
        this.inputs = job.parties().stream().map(job::inputsOf).toList();
        this.outputs = job.parties().stream().map(job::outputsOf).toList();
        this.publicInputs = circuit.inputs().stream()
                .filter(port -> job.giversOf(port).mode() == Access.Mode.PUBLIC)
                .toList();
        this.sharedOutputs = circuit.outputs().stream()
                .filter(port -> job.recipientsOf(port).mode() == Access.Mode.SHARED)
                .toList();
        this.sealedOutputs = outputs.get(GARBLER).stream()
                .filter(port -> !sharedOutputs.contains(port))
                .toList();
        this.checksPublicInputs = security.isPresent() && Port.totalWidth(publicInputs) > 0;
        int sealedBits = Port.totalWidth(sealedOutputs);
        this.seal = new Seal(
                sealedBits + (checksPublicInputs && !outputs.get(GARBLER).isEmpty() ? 1 : 0), security);
        this.computation = new Computation(wire(circuit));
    }

    Computation computation() {
        return computation;
    }

    Seal seal() {
        return seal;
    }

    List<Port> publicInputs() {
        return publicInputs;
    }

    /** The public ones among a role's inputs. */
    Bits publicPart(int role, Bits input) {
        return join(publicInputs, split(inputs.get(role), input::slice), Bits::concat);
    }

    /** The random bits that the garbler adds to its input in each execution. */
    int freshBits() {
        return Port.totalWidth(sharedOutputs) + seal.keyBits();
    }

    Bits garblersOutputs(Bits sealed, Bits fresh) {
        Bits opened = seal.open(sealed, fresh.slice(Port.totalWidth(sharedOutputs), seal.keyBits()));
        requireAgreement(opened);
        Map<Port, Bits> values = split(sealedOutputs, opened::slice);
        values.putAll(split(sharedOutputs, fresh::slice));
        return join(outputs.get(GARBLER), values, Bits::concat);
    }

    Bits evaluatorsOutputs(Bits result) {
        requireAgreement(result.slice(0, result.length() - seal.sealedBits()));
        return result.slice(0, Port.totalWidth(outputs.get(EVALUATOR)));
    }

    Bits sealedPart(Bits result) {
        return result.slice(result.length() - seal.sealedBits(), seal.sealedBits());
    }

    /** Adds the messages that carry the public inputs and the sealed outputs. */
    Plan addDelivery(Plan plan, int executions) {
        Map<String, Plan.Cost> phases = new LinkedHashMap<>(plan.phases());
        phases.computeIfPresent("online", (name, cost) -> {
            long more = (long) executions
                    * (Bits.bytesFor(seal.sealedBits()) + Bits.bytesFor(Port.totalWidth(publicInputs)));
            List<Long> bytes =
                    List.of(cost.bytesSent().get(GARBLER), cost.bytesSent().get(EVALUATOR) + more);
            return new Plan.Cost(cost.rounds() + (seal.sealedBits() > 0 ? 1 : 0), bytes);
        });
        return new Plan(plan.parameters(), plan.risks(), phases, plan.memoryBytes(), plan.storageBytes());
    }

    private void requireAgreement(Bits ownOutputs) {
        CheatingException.unless(
                !checksPublicInputs || ownOutputs.length() == 0 || ownOutputs.get(ownOutputs.length() - 1) == 1,
                "the peer put another public input into the circuit than it announced");
    }

    private Circuit wire(Circuit circuit) {
        CircuitBuilder builder = new CircuitBuilder();
        int garblerBits = Port.totalWidth(inputs.get(GARBLER));
        Wires garbler = builder.input("garbler", garblerBits + freshBits(), FORMAT);
        Wires evaluator = builder.input("evaluator", Port.totalWidth(inputs.get(EVALUATOR)), FORMAT);
        Map<Port, Wires> arguments = split(inputs.get(GARBLER), garbler::slice);
        Map<Port, Wires> fromEvaluator = split(inputs.get(EVALUATOR), evaluator::slice);
        Wire agree = checksPublicInputs
                ? join(publicInputs, arguments, Wires::concat)
                        .xor(join(publicInputs, fromEvaluator, Wires::concat))
                        .isZero()
                : builder.constant(true);
        Wires agreement = checksPublicInputs ? Wires.of(agree) : Wires.of();
        publicInputs.forEach(fromEvaluator::remove);
        fromEvaluator.forEach((port, wires) -> arguments.merge(port, wires, Wires::xor));

        List<Port> given =
                circuit.inputs().stream().filter(port -> port.width() > 0).toList();
        Wires plain =
                builder.call(circuit, join(given, arguments, Wires::concat)).and(agree);
        Map<Port, Wires> results = split(circuit.outputs(), plain::slice);
        Wires fresh = garbler.slice(garblerBits, freshBits());
        split(sharedOutputs, fresh::slice).forEach((port, share) -> results.merge(port, share, Wires::xor));

        Wires forGarbler = join(sealedOutputs, results, Wires::concat)
                .append(outputs.get(GARBLER).isEmpty() ? Wires.of() : agreement);
        Wires sealed = seal.apply(builder, forGarbler, fresh.slice(Port.totalWidth(sharedOutputs), seal.keyBits()));
        Wires forEvaluator =
                join(outputs.get(EVALUATOR), results, Wires::concat).append(agreement);
        return builder.output("output", forEvaluator.append(sealed), FORMAT).build();
    }

    /** In the ports' order, since the order of gates made from the parts is part of the wire format. */
    private static <T> Map<Port, T> split(List<Port> ports, BiFunction<Integer, Integer, T> slice) {
        Map<Port, T> parts = new LinkedHashMap<>();
        int first = 0;
        for (Port port : ports) {
            parts.put(port, slice.apply(first, port.width()));
            first += port.width();
        }
        return parts;
    }

    private static <T> T join(List<Port> ports, Map<Port, T> parts, Function<List<T>, T> concat) {
        return concat.apply(
                ports.stream().map(port -> requireNonNull(parts.get(port))).toList());
    }
}
