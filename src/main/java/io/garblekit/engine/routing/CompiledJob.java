package io.garblekit.engine.routing;

import io.garblekit.channel.Channel;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.concurrent.Lazy;
import io.garblekit.memory.Bits;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.CostModel;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.security.CheatingException;
import io.garblekit.security.InvalidInputException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Turns a job into a computation with one input for each role, and one output that an {@link OutputRoute} shares out.
 *
 * <p>All roles give every public input. Comparing them over the channel does not bind a cheater, so, against a malicious peer, the circuit compares
 * them too: if they differ it gives only zeros, and each role's outputs end in a bit that says whether they agreed.
 */
public final class CompiledJob {
    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    /** One buffer holds a label for each. */
    private static final int MAX_STREAMED_SLOTS = 120_000_000;

    private final JobDefinition definition;
    private final List<List<Port>> inputs;
    private final List<List<Port>> outputs;
    private final List<Port> publicInputs;
    private final boolean checksPublicInputs;
    private final OutputRoute route;

    /** The bits that each role draws outside the protocol. */
    private final List<Integer> addedBits;

    private final Computation computation;
    private final Lazy<CostModel> costs;

    public CompiledJob(JobDefinition job) {
        this.definition = job;
        this.inputs = job.parties().stream().map(job::inputsOf).toList();
        this.outputs = job.parties().stream().map(job::outputsOf).toList();
        this.publicInputs = job.inputsWhere(access -> access.mode() == Access.Mode.PUBLIC);
        this.checksPublicInputs = job.protocol().statisticalSecurity().isPresent() && Port.totalWidth(publicInputs) > 0;
        int agreementBits = checksPublicInputs ? 1 : 0;
        this.route = routeFor(job, agreementBits);
        List<Integer> randomBits = IntStream.range(0, inputs.size())
                .mapToObj(route::drawnByProtocol)
                .toList();
        this.addedBits = IntStream.range(0, inputs.size())
                .mapToObj(role -> route.addedBits(role) - route.drawnByProtocol(role))
                .toList();
        this.computation = new Computation(
                needsNoWiring(job) ? regrouped(job) : wire(job),
                randomBits,
                Port.totalWidth(job.hiddenOutputs()),
                route.ownOutputBits());
        requireSlotsFit(job.protocol(), computation.circuit().compiled());
        this.costs = new Lazy<>(() -> job.protocol().costsOf(computation));
    }

    public JobDefinition definition() {
        return definition;
    }

    public Computation computation() {
        return computation;
    }

    /** Returns the public ones among a role's inputs to some executions. */
    public PublicInputs publicInputsIn(int role, List<Bits> given) {
        if (publicInputs.isEmpty()) {
            return PublicInputs.NONE;
        }
        return new PublicInputs(
                publicInputs,
                given.stream()
                        .map(input -> PortValues.join(
                                publicInputs, PortValues.split(inputs.get(role), input::slice), Bits::concat))
                        .toList());
    }

    /** Draws the pads, keys and shares that follow the role's input in one execution. */
    public Bits drawAddedBits(int role, SecureRandom random) {
        int count = addedBits.get(role);
        return count == 0 ? Bits.zeros(0) : Bits.random(count, random);
    }

    /** Turns the protocol's results into the role's outputs, and checks that the public inputs agreed. */
    public List<Bits> outputsOf(int role, List<Bits> results, List<Bits> drawn, Channel channel, Toolkit toolkit) {
        int bits = Port.totalWidth(outputs.get(role));
        List<Bits> delivered = route.deliver(role, results, drawn, channel, toolkit);
        CheatingException.unless(
                delivered.stream().allMatch(output -> output.length() == bits || output.get(bits) == 1),
                "a peer gave the circuit a public input different from the one it announced");
        return delivered.stream().map(output -> output.slice(0, bits)).toList();
    }

    /** Returns the protocol's plan, with the messages added that carry the public inputs and any forwarded outputs. */
    public Plan plan(int executions, int threads) {
        ProtocolDescriptor protocol = definition.protocol();
        Plan plan = costs.get().plan(executions, threads);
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
                                        + (protocol.speaksFirst(role) ? last * announced : 0)
                                        + (role == last ? forwarded : 0))
                                .toList()));
        return new Plan(plan.parameters(), plan.risks(), plan.notes(), phases, plan.memoryBytes(), plan.storageBytes());
    }

    /** A circuit of tables whose ports are in the protocol's order runs as it is, and so keeps streaming. */
    private boolean needsNoWiring(JobDefinition job) {
        return job.circuit().compiled().streams()
                && inputs.stream()
                        .flatMap(List::stream)
                        .toList()
                        .equals(job.circuit().inputs())
                && route.plainOutputs().equals(job.circuit().outputs())
                && IntStream.range(0, inputs.size()).allMatch(role -> route.addedBits(role) == 0);
    }

    private Circuit regrouped(JobDefinition job) {
        List<Port> byRole = IntStream.range(0, inputs.size())
                .mapToObj(role -> new Port("role" + role, Port.totalWidth(inputs.get(role)), FORMAT))
                .toList();
        return job.circuit()
                .withPorts(
                        byRole,
                        List.of(new Port("output", job.circuit().compiled().outputBits(), FORMAT)));
    }

    private static void requireSlotsFit(ProtocolDescriptor protocol, CompiledCircuit circuit) {
        int needed = protocol.streamsTables() ? circuit.workingSlots() : circuit.slots();
        int most = protocol.streamsTables() ? MAX_STREAMED_SLOTS : CompiledCircuit.MAX_SLOTS;
        InvalidInputException.unless(
                needed <= most,
                "the circuit keeps " + needed + " wires alive at once, and " + protocol.name() + " can keep " + most
                        + (protocol.streamsTables()
                                ? "; use fewer rows, or narrower columns"
                                : "; authenticated can keep more"));
    }

    private static OutputRoute routeFor(JobDefinition job, int agreementBits) {
        return switch (job.protocol().outputMode()) {
            case TO_LAST_ROLE -> new ToLastRoleRoute(job, agreementBits);
            case TO_ALL_ROLES -> new ToAllRolesRoute(job, agreementBits);
            case A_PART_FOR_EACH_ROLE -> new PartForEachRoleRoute(job, agreementBits);
        };
    }

    /** Builds the circuit that the protocol runs: it joins the inputs, calls the job's circuit, and routes the results. */
    private Circuit wire(JobDefinition job) {
        Circuit circuit = job.circuit();
        InvalidInputException.unless(
                Math.max(circuit.compiled().inputBits(), circuit.compiled().outputBits()) <= Port.MAX_WIDTH,
                "the circuit has more than " + Port.MAX_WIDTH
                        + " bits of input or output, which takes authenticated, and the ports in the order of their parties");
        CircuitBuilder builder = new CircuitBuilder();
        List<Map<Port, Wires>> given = new ArrayList<>();
        List<Wires> fresh = new ArrayList<>();
        for (int role = 0; role < inputs.size(); role++) {
            int bits = Port.totalWidth(inputs.get(role));
            Wires wires = builder.input("role" + role, bits + route.addedBits(role), FORMAT);
            given.add(PortValues.split(inputs.get(role), wires::slice));
            fresh.add(wires.slice(bits, route.addedBits(role)));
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
