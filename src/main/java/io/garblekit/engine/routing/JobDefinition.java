package io.garblekit.engine.routing;

import io.garblekit.channel.PartyNames;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.Port;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.security.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A job as its builder has declared it. The constructor refuses one that cannot run. */
public record JobDefinition(
        ProtocolDescriptor protocol,
        Circuit circuit,
        List<String> parties,
        Map<String, Access> givers,
        Map<String, Access> recipients) {
    public JobDefinition {
        requireParties(protocol, parties);
        boolean hides = givers.containsValue(Access.HIDDEN) || recipients.containsValue(Access.HIDDEN);
        if (hides && !(protocol instanceof ProtocolDescriptor.WithHiddenValues)) {
            throw new InvalidInputException(
                    protocol.name() + " cannot keep a value hidden; authenticated and lego can");
        }
        requireEveryInputGiven(circuit, parties, givers);
        requireSomeOutput(circuit, parties, recipients);
        requireSharesUntyped(circuit.inputs(), givers);
        requireSharesUntyped(circuit.outputs(), recipients);
    }

    /** Returns the names if there is a valid and different one for each of the protocol's roles. */
    public static List<String> requireParties(Protocol protocol, List<String> names) {
        if (names.size() != protocol.roles().size() || Set.copyOf(names).size() != names.size()) {
            throw new InvalidInputException(
                    protocol.name() + " needs " + protocol.roles().size() + " different parties, not " + names);
        }
        return names.stream().map(PartyNames::require).toList();
    }

    public Access giversOf(Port input) {
        return givers.getOrDefault(input.name(), Access.NOBODY);
    }

    public Access recipientsOf(Port output) {
        return recipients.getOrDefault(output.name(), Access.NOBODY);
    }

    public List<Port> inputsOf(String party) {
        PartyNames.requireAmong(parties, party);
        return inputsWhere(access -> access.includes(party));
    }

    public List<Port> outputsOf(String party) {
        PartyNames.requireAmong(parties, party);
        return outputsWhere(access -> access.includes(party));
    }

    public List<Port> hiddenInputs() {
        return inputsWhere(Access.HIDDEN::equals);
    }

    public List<Port> hiddenOutputs() {
        return outputsWhere(Access.HIDDEN::equals);
    }

    /** Refuses a connection with another protocol, other settings or other parties. */
    public void requireRunsOver(Protocol other, List<String> between) {
        if (!protocol.name().equals(other.name())
                || !protocol.parameters().equals(other.parameters())
                || !parties.equals(between)) {
            throw new InvalidInputException("the job must have this connection's protocol, settings and parties: "
                    + other.name() + " between " + between);
        }
    }

    List<Port> inputsWhere(Predicate<Access> test) {
        return circuit.inputs().stream()
                .filter(port -> test.test(giversOf(port)))
                .toList();
    }

    List<Port> outputsWhere(Predicate<Access> test) {
        return circuit.outputs().stream()
                .filter(port -> test.test(recipientsOf(port)))
                .toList();
    }

    private static void requireEveryInputGiven(Circuit circuit, List<String> parties, Map<String, Access> givers) {
        givers.forEach((name, access) -> {
            circuit.input(name);
            access.parties().forEach(party -> PartyNames.requireAmong(parties, party));
        });
        for (Port input : circuit.inputs()) {
            if (input.width() > 0 && !givers.containsKey(input.name())) {
                throw new InvalidInputException("the job does not say who gives the input " + input.name());
            }
        }
    }

    private static void requireSomeOutput(Circuit circuit, List<String> parties, Map<String, Access> recipients) {
        boolean any = false;
        for (Map.Entry<String, Access> output : recipients.entrySet()) {
            output.getValue().parties().forEach(party -> PartyNames.requireAmong(parties, party));
            any |= circuit.output(output.getKey()).width() > 0
                    && !output.getValue().equals(Access.NOBODY);
        }
        InvalidInputException.unless(any, "the job gives no output to anyone");
    }

    private static void requireSharesUntyped(List<Port> ports, Map<String, Access> access) {
        for (Port port : ports) {
            InvalidInputException.unless(
                    port.type().isEmpty()
                            || access.getOrDefault(port.name(), Access.NOBODY).mode() != Access.Mode.SHARED,
                    "a share of " + port.name()
                            + " would be no value of its type; declare its wires as an unsigned number to share them");
        }
    }
}
