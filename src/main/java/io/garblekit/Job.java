package io.garblekit;

import io.garblekit.channel.Network;
import io.garblekit.channel.PartyNames;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.Port;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.security.InvalidInputException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the parties agree to compute: protocol, circuit, and who gives and learns what. Immutable, and holds no secret. */
public final class Job {
    private final Protocol protocol;
    private final Circuit circuit;
    private final List<String> parties;
    private final Map<String, String> owners;
    private final Map<String, Set<String>> recipients;
    private final Wiring wiring;

    private Job(Builder builder, Circuit circuit) {
        this.protocol = builder.protocol;
        this.circuit = circuit;
        this.parties = builder.parties;
        this.owners = Map.copyOf(builder.owners);
        this.recipients = Map.copyOf(builder.recipients);
        this.wiring = new Wiring(
                circuit,
                parties.stream().map(this::inputsOf).toList(),
                parties.stream().map(this::outputsOf).toList(),
                protocol.statisticalSecurity());
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Connects to the peer, checks that it is on the same job, and does the protocol's set-up. */
    public Party join(String party, Network network) {
        return join(party, network, PartyOptions.defaults());
    }

    public Party join(String party, Network network, PartyOptions options) {
        return Party.join(this, roleOf(party), network, options);
    }

    /** What a batch of so many executions will cost, without any network. */
    public Plan plan(int executions) {
        if (executions < 1) {
            throw new InvalidInputException("a plan needs at least one execution");
        }
        return wiring.addDelivery(protocol.plan(wiring.computation(), executions), executions);
    }

    public Protocol protocol() {
        return protocol;
    }

    public Circuit circuit() {
        return circuit;
    }

    /** In the order of the protocol's roles. */
    public List<String> parties() {
        return parties;
    }

    public List<Port> inputsOf(String party) {
        roleOf(party);
        return circuit.inputs().stream()
                .filter(port -> party.equals(owners.get(port.name())))
                .toList();
    }

    public List<Port> outputsOf(String party) {
        roleOf(party);
        return circuit.outputs().stream()
                .filter(port -> recipients.getOrDefault(port.name(), Set.of()).contains(party))
                .toList();
    }

    Wiring wiring() {
        return wiring;
    }

    private int roleOf(String party) {
        return requireParty(parties, party);
    }

    private static int requireParty(List<String> parties, String party) {
        if (!parties.contains(party)) {
            throw new InvalidInputException(
                    "'" + party + "' is not a party; the job has " + String.join(", ", parties));
        }
        return parties.indexOf(party);
    }

    /** Every input needs an owner. An output that goes to nobody is not revealed. */
    public static final class Builder {
        private Protocol protocol = Protocols.lindellRiva();
        private @Nullable Circuit circuit;
        private List<String> parties = List.of();
        private final Map<String, String> owners = new LinkedHashMap<>();
        private final Map<String, Set<String>> recipients = new LinkedHashMap<>();

        private Builder() {}

        /** {@link Protocols#lindellRiva} unless set. */
        public Builder protocol(Protocol value) {
            this.protocol = value;
            return this;
        }

        public Builder circuit(Circuit value) {
            this.circuit = value;
            return this;
        }

        /** In the order of the protocol's roles: the garbler first. Who listens is up to the network. */
        public Builder parties(String... names) {
            this.parties = Arrays.stream(names).map(PartyNames::require).toList();
            return this;
        }

        public Builder input(String name, String owner) {
            if (owners.putIfAbsent(name, owner) != null) {
                throw new InvalidInputException("the input " + name + " has an owner already");
            }
            return this;
        }

        public Builder output(String name, String... toParties) {
            if (recipients.putIfAbsent(name, Set.copyOf(Arrays.asList(toParties))) != null) {
                throw new InvalidInputException("the output " + name + " has its recipients already");
            }
            return this;
        }

        public Job build() {
            if (circuit == null) {
                throw new InvalidInputException("the job needs a circuit");
            }
            if (parties.size() != protocol.roles().size() || Set.copyOf(parties).size() != parties.size()) {
                throw new InvalidInputException(
                        protocol.name() + " needs " + protocol.roles().size() + " different parties, not " + parties);
            }
            checkInputs(circuit);
            checkOutputs(circuit);
            return new Job(this, circuit);
        }

        private void checkInputs(Circuit chosen) {
            owners.forEach((name, owner) -> {
                chosen.input(name);
                requireParty(parties, owner);
            });
            for (Port input : chosen.inputs()) {
                if (!owners.containsKey(input.name())) {
                    throw new InvalidInputException("the job does not say who gives the input " + input.name());
                }
            }
        }

        private void checkOutputs(Circuit chosen) {
            int revealedBits = 0;
            for (Map.Entry<String, Set<String>> output : recipients.entrySet()) {
                output.getValue().forEach(party -> requireParty(parties, party));
                revealedBits += chosen.output(output.getKey()).width()
                        * output.getValue().size();
            }
            if (revealedBits == 0) {
                throw new InvalidInputException("the job gives no output to anyone");
            }
        }
    }
}
