package io.garblekit;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.Computation;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.security.CheatingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Turns a job into a computation with one input for each role, and one output that an {@link OutputRoute} shares out.
 *
 * <p>All roles give every public input. Comparing them over the channel does not bind a cheater, so the circuit compares
 * them too: if they differ it gives only zeros, and each role's outputs end in a bit that says whether they agreed.
 */
final class Wiring {
    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    private final Protocol protocol;
    private final List<List<Port>> inputs;
    private final List<List<Port>> outputs;
    private final List<Port> publicInputs;
    private final boolean checksPublicInputs;
    private final OutputRoute route;
    private final Computation computation;

    Wiring(Job job) {
        this.protocol = job.protocol();
        this.inputs = job.parties().stream().map(job::inputsOf).toList();
        this.outputs = job.parties().stream().map(job::outputsOf).toList();
        this.publicInputs = job.circuit().inputs().stream()
                .filter(port -> job.giversOf(port).mode() == Access.Mode.PUBLIC)
                .toList();
        this.checksPublicInputs = job.protocol().statisticalSecurity().isPresent() && Port.totalWidth(publicInputs) > 0;
        int agreementBits = checksPublicInputs ? 1 : 0;
        this.route = routeFor(job, agreementBits);
        this.computation = new Computation(
                wire(job), route.randomBits(), Port.totalWidth(job.hiddenOutputs()), route.ownOutputBits());
    }

    Computation computation() {
        return computation;
    }

    OutputRoute route() {
        return route;
    }

    /** Whether the role sends before it has heard anything, so that what else it has to say costs no round. */
    static boolean speaksFirst(Protocol protocol, int role) {
        return protocol.isSymmetric() || role == protocol.roles().size() - 1;
    }

    List<Port> publicInputs() {
        return publicInputs;
    }

    /** The public ones among a role's inputs. */
    Bits publicPart(int role, Bits input) {
        return PortValues.join(publicInputs, PortValues.split(inputs.get(role), input::slice), Bits::concat);
    }

    /** Checks and removes the agreement. */
    Bits outputsOf(int role, Bits delivered) {
        int bits = Port.totalWidth(outputs.get(role));
        CheatingException.unless(
                delivered.length() == bits || delivered.get(bits) == 1,
                "a peer put another public input into the circuit than it announced");
        return delivered.slice(0, bits);
    }

    /** Adds the messages that carry the public inputs and any forwarded outputs. */
    Plan addDelivery(Plan plan, int executions) {
        long announced = (long) executions * Bits.bytesFor(Port.totalWidth(publicInputs));
        long forwarded = (long) executions * route.forwardedBytes();
        int last = inputs.size() - 1;
        Map<String, Plan.Cost> phases = new LinkedHashMap<>(plan.phases());
        phases.computeIfPresent(
                "online",
                (name, cost) -> new Plan.Cost(
                        cost.rounds() + (forwarded > 0 ? 1 : 0),
                        IntStream.rangeClosed(0, last)
                                .mapToObj(role -> cost.bytesSent().get(role)
                                        + (speaksFirst(protocol, role) ? last * announced : 0)
                                        + (role == last ? forwarded : 0))
                                .toList()));
        return new Plan(plan.parameters(), plan.risks(), plan.notes(), phases, plan.memoryBytes(), plan.storageBytes());
    }

    private static OutputRoute routeFor(Job job, int agreementBits) {
        if (job.protocol().separatesOutputs()) {
            return new DirectRoute(job, agreementBits);
        }
        return job.protocol().isSymmetric() ? new PaddedRoute(job, agreementBits) : new SealedRoute(job, agreementBits);
    }

    private Circuit wire(Job job) {
        Circuit circuit = job.circuit();
        CircuitBuilder builder = new CircuitBuilder();
        List<Map<Port, Wires>> given = new ArrayList<>();
        List<Wires> fresh = new ArrayList<>();
        for (int role = 0; role < inputs.size(); role++) {
            int bits = Port.totalWidth(inputs.get(role));
            Wires wires = builder.input("role" + role, bits + route.freshBits(role), FORMAT);
            given.add(PortValues.split(inputs.get(role), wires::slice));
            fresh.add(wires.slice(bits, route.freshBits(role)));
        }

        Map<Port, Wires> arguments = given.get(0);
        List<Map<Port, Wires>> others = given.subList(1, given.size());
        Wires published = PortValues.join(publicInputs, arguments, Wires::concat);
        Wire agree = checksPublicInputs
                ? Wires.concat(others.stream()
                                .map(own -> published.xor(PortValues.join(publicInputs, own, Wires::concat)))
                                .toList())
                        .isZero()
                : builder.constant(true);
        Wires hidden = builder.input("hidden", Port.totalWidth(job.hiddenInputs()), FORMAT);
        arguments.putAll(PortValues.split(job.hiddenInputs(), hidden::slice));
        for (Map<Port, Wires> own : others) {
            publicInputs.forEach(own::remove);
            own.forEach((port, wires) -> arguments.merge(port, wires, Wires::xor));
        }
        List<Port> used =
                circuit.inputs().stream().filter(port -> port.width() > 0).toList();
        Wires plain = builder.call(circuit, PortValues.join(used, arguments, Wires::concat))
                .and(agree);
        Wires agreement = checksPublicInputs ? Wires.of(agree) : Wires.of();
        Map<Port, Wires> results = PortValues.split(circuit.outputs(), plain::slice);
        Wires output = route.wire(builder, results, agreement, fresh)
                .append(PortValues.join(job.hiddenOutputs(), results, Wires::concat));
        return builder.output("output", output, FORMAT).build();
    }
}
