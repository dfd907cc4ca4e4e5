package io.garblekit;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Plan;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Turns a job into a computation with one input for each role and one output for the evaluator. The garbler's outputs
 * travel through the evaluator, sealed inside the circuit.
 */
final class Wiring {
    static final int GARBLER = 0;
    static final int EVALUATOR = 1;

    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    private final Seal seal;
    private final Computation computation;

    /** The lists have one entry for each role. */
    Wiring(Circuit circuit, List<List<Port>> inputs, List<List<Port>> outputs, OptionalInt security) {
        this.seal = new Seal(Port.totalWidth(outputs.get(GARBLER)), security);

        CircuitBuilder builder = new CircuitBuilder();
        int garblerBits = Port.totalWidth(inputs.get(GARBLER));
        Wires garbler = builder.input("garbler", garblerBits + seal.keyBits(), FORMAT);
        Wires evaluator = builder.input("evaluator", Port.totalWidth(inputs.get(EVALUATOR)), FORMAT);
        Map<Port, Wires> arguments = split(inputs.get(GARBLER), garbler);
        arguments.putAll(split(inputs.get(EVALUATOR), evaluator));

        Map<Port, Wires> results = split(circuit.outputs(), builder.call(circuit, join(circuit.inputs(), arguments)));
        Wires sealed =
                seal.apply(builder, join(outputs.get(GARBLER), results), garbler.slice(garblerBits, seal.keyBits()));
        builder.output("output", join(outputs.get(EVALUATOR), results).append(sealed), FORMAT);
        this.computation = new Computation(builder.build());
    }

    /** The garbler's input ends with the seal's keys, and the output ends with what is sealed. */
    Computation computation() {
        return computation;
    }

    Seal seal() {
        return seal;
    }

    /** Adds the message that carries the sealed outputs. */
    Plan addDelivery(Plan plan, int executions) {
        if (seal.sealedBits() == 0) {
            return plan;
        }
        Map<String, Plan.Cost> phases = new LinkedHashMap<>(plan.phases());
        phases.computeIfPresent("online", (name, cost) -> {
            long delivery = (long) executions * Bits.bytesFor(seal.sealedBits());
            List<Long> bytes =
                    List.of(cost.bytesSent().get(GARBLER), cost.bytesSent().get(EVALUATOR) + delivery);
            return new Plan.Cost(cost.rounds() + 1, bytes);
        });
        return new Plan(plan.parameters(), plan.risks(), phases, plan.memoryBytes(), plan.storageBytes());
    }

    private static Map<Port, Wires> split(List<Port> ports, Wires wires) {
        Map<Port, Wires> parts = new HashMap<>();
        int first = 0;
        for (Port port : ports) {
            parts.put(port, wires.slice(first, port.width()));
            first += port.width();
        }
        return parts;
    }

    private static Wires join(List<Port> ports, Map<Port, Wires> parts) {
        return Wires.concat(
                ports.stream().map(port -> requireNonNull(parts.get(port))).toList());
    }
}
