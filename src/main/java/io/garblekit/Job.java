package io.garblekit;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Network;
import io.garblekit.channel.PartyNames;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.Port;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.Protocol;
import io.garblekit.security.InvalidInputException;
import io.garblekit.store.StoreStatus;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the parties agree to compute: protocol, circuit, and who gives and learns what. Immutable, and holds no secret. */
public final class Job {
    private final Protocol protocol;
    private final Circuit circuit;
    private final List<String> parties;
    private final Map<String, Access> givers;
    private final Map<String, Access> recipients;
    private final Wiring wiring;
    private final String digest;

    private Job(Builder builder, Circuit circuit) {
        this.protocol = builder.protocol;
        this.circuit = circuit;
        this.parties = builder.parties;
        this.givers = Map.copyOf(builder.givers);
        this.recipients = Map.copyOf(builder.recipients);
        this.wiring = new Wiring(this);
        this.digest = Handshake.addJob(new Terms(), this).digest();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Connects to the peer, checks that it is on the same job, and does the protocol's set-up. */
    public Party join(String party, Network network) {
        return join(party, network, PartyOptions.defaults());
    }

    public Party join(String party, Network network, PartyOptions options) {
        return join(party, network, options, Stance.Purpose.CALLS);
    }

    /** Cancelling the future gives up the attempt. */
    public CompletableFuture<Party> joinAsync(String party, Network network, PartyOptions options) {
        return AsyncCall.open(options, () -> join(party, network, options), Party::close);
    }

    /** The most executions that the party's store has ready for this job. The peers' stores may have fewer. */
    public int preparedIn(StoreStatus store, String party) {
        String terms = Agreement.storedTerms(protocol, parties, PartyNames.requireAmong(parties, party));
        return store.supplies().stream()
                .filter(supply -> supply.binding().terms().equals(terms)
                        && supply.kind().equals(wiring.computation().digest()))
                .mapToInt(StoreStatus.Supply::records)
                .max()
                .orElse(0);
    }

    /** What a batch of so many executions will cost, without any network, if each party has this machine's processors. */
    public Plan plan(int executions) {
        return plan(executions, PartyOptions.defaults());
    }

    /** The same if each party has these options, whose threads add to its memory. */
    public Plan plan(int executions, PartyOptions options) {
        if (executions < 1) {
            throw new InvalidInputException("a plan needs at least one execution");
        }
        return wiring.addDelivery(protocol.plan(wiring.computation(), executions, options.threads()), executions);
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

    /** What the party must give: its own inputs, its shares, and the public inputs. */
    public List<Port> inputsOf(String party) {
        roleOf(party);
        return circuit.inputs().stream()
                .filter(port -> giversOf(port).includes(party))
                .toList();
    }

    public List<Port> outputsOf(String party) {
        roleOf(party);
        return circuit.outputs().stream()
                .filter(port -> recipientsOf(port).includes(party))
                .toList();
    }

    /** The inputs that are {@link Hidden} values, which both parties give. */
    public List<Port> hiddenInputs() {
        return circuit.inputs().stream()
                .filter(port -> giversOf(port).equals(Access.HIDDEN))
                .toList();
    }

    public List<Port> hiddenOutputs() {
        return circuit.outputs().stream()
                .filter(port -> recipientsOf(port).equals(Access.HIDDEN))
                .toList();
    }

    /** Refuses a connection with another protocol, other settings or other parties. */
    @Internal
    public void requireRunsOver(Protocol connections, List<String> between) {
        if (!protocol.name().equals(connections.name())
                || !protocol.parameters().equals(connections.parameters())
                || !parties.equals(between)) {
            throw new InvalidInputException("the job must have this connection's protocol, settings and parties: "
                    + connections.name() + " between " + between);
        }
    }

    /** Whether the parties hold XOR shares of this input. */
    @Internal
    public boolean isShared(Port input) {
        return giversOf(input).mode() == Access.Mode.SHARED;
    }

    Party join(String party, Network network, PartyOptions options, Stance.Purpose purpose) {
        Peers peers = Peers.connect(protocol, parties, party, network, options);
        return new Party(Partnership.open(peers, this, purpose, options, handshake -> {}), this, true);
    }

    Access giversOf(Port input) {
        return givers.getOrDefault(input.name(), Access.NOBODY);
    }

    Access recipientsOf(Port output) {
        return recipients.getOrDefault(output.name(), Access.NOBODY);
    }

    Wiring wiring() {
        return wiring;
    }

    String digest() {
        return digest;
    }

    static List<String> requireParties(Protocol protocol, List<String> names) {
        if (names.size() != protocol.roles().size() || Set.copyOf(names).size() != names.size()) {
            throw new InvalidInputException(
                    protocol.name() + " needs " + protocol.roles().size() + " different parties, not " + names);
        }
        return names.stream().map(PartyNames::require).toList();
    }

    private int roleOf(String party) {
        return parties.indexOf(PartyNames.requireAmong(parties, party));
    }

    /** Every input must be private, public, shared or hidden. An output that goes to nobody is not revealed. */
    public static final class Builder {
        private Protocol protocol = Protocols.lindellRiva();
        private @Nullable Circuit circuit;
        private List<String> parties = List.of();
        private final Map<String, Access> givers = new LinkedHashMap<>();
        private final Map<String, Access> recipients = new LinkedHashMap<>();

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

        /** In the order of the protocol's roles: the evaluator last. Who listens is up to the network. */
        public Builder parties(String... names) {
            this.parties = Arrays.stream(names).map(PartyNames::require).toList();
            return this;
        }

        public Builder input(String name, String owner) {
            return declare(givers, name, Access.Mode.PRIVATE, owner);
        }

        /** Every party gives it, and they compare it in every execution. */
        public Builder publicInput(String name) {
            return declare(givers, name, Access.Mode.PUBLIC);
        }

        /** Each holder gives a share under this name, and the circuit gets their XOR. A cheater can alter its own share. */
        public Builder sharedInput(String name, String... holders) {
            return declare(givers, name, Access.Mode.SHARED, holders);
        }

        /** Under {@code lego}: a {@link Hidden} value from an earlier execution. */
        public Builder hiddenInput(String name) {
            return declare(givers, name, Access.Mode.HIDDEN);
        }

        /** Under {@code lego}: nobody learns it, and both parties get a {@link Hidden} handle to it. */
        public Builder hiddenOutput(String name) {
            return declare(recipients, name, Access.Mode.HIDDEN);
        }

        public Builder output(String name, String... toParties) {
            return declare(recipients, name, Access.Mode.PRIVATE, toParties);
        }

        /** Each holder gets a fresh random share under this name, and their XOR is the output. */
        public Builder sharedOutput(String name, String... holders) {
            return declare(recipients, name, Access.Mode.SHARED, holders);
        }

        public Job build() {
            if (circuit == null) {
                throw new InvalidInputException("the job needs a circuit");
            }
            requireParties(protocol, parties);
            if (!protocol.keepsStock()
                    && (givers.containsValue(Access.HIDDEN) || recipients.containsValue(Access.HIDDEN))) {
                throw new InvalidInputException(protocol.name() + " cannot keep a value hidden; lego can");
            }
            checkInputs(circuit);
            checkOutputs(circuit);
            return new Job(this, circuit);
        }

        private Builder declare(Map<String, Access> values, String name, Access.Mode mode, String... who) {
            Access access = new Access(mode, Set.copyOf(Arrays.asList(who)));
            if (mode == Access.Mode.SHARED && access.parties().size() < 2) {
                throw new InvalidInputException("sharing " + name + " takes at least two parties");
            }
            if (values.putIfAbsent(name, access) != null) {
                throw new InvalidInputException("the job says twice who has " + name);
            }
            return this;
        }

        private void checkInputs(Circuit chosen) {
            givers.forEach((name, access) -> {
                chosen.input(name);
                access.parties().forEach(party -> PartyNames.requireAmong(parties, party));
            });
            for (Port input : chosen.inputs()) {
                if (input.width() > 0 && !givers.containsKey(input.name())) {
                    throw new InvalidInputException("the job does not say who gives the input " + input.name());
                }
            }
        }

        private void checkOutputs(Circuit chosen) {
            int revealedBits = 0;
            for (Map.Entry<String, Access> output : recipients.entrySet()) {
                output.getValue().parties().forEach(party -> PartyNames.requireAmong(parties, party));
                revealedBits += chosen.output(output.getKey()).width()
                        * (output.getValue().equals(Access.HIDDEN)
                                ? 1
                                : output.getValue().parties().size());
            }
            if (revealedBits == 0) {
                throw new InvalidInputException("the job gives no output to anyone");
            }
        }
    }
}
