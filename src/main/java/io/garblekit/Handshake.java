package io.garblekit;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.circuit.Port;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Protocol;
import io.garblekit.security.PeerException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Before any secret is used, the parties compare their jobs and derive a fresh domain for all their hashes. */
final class Handshake {
    /** Raise it with any change to a message, to a hash's input, or to the order of compiled gates. */
    static final int WIRE_VERSION = 8;

    /** Its id never changes, so that parties of any two versions can tell each other that they differ. */
    static final Step STEP = new Step("the handshake", "the handshake");

    private static final int NONCE_BYTES = 32;
    private static final int TERMS_BYTES = 4096;
    private static final int HELLO_BYTES = NONCE_BYTES + TERMS_BYTES;

    private final Peers peers;
    private final @Nullable Job onlyJob;
    private final Buffer hellos;
    private final SortedMap<Integer, Stance> stances = new TreeMap<>();

    Handshake(Peers peers, @Nullable Job onlyJob, Stance own, Toolkit toolkit, Arena arena) {
        this.peers = peers;
        this.onlyJob = onlyJob;
        this.hellos = arena.take(peers.parties().size(), HELLO_BYTES);
        nonceOf(peers.role()).randomize(toolkit.random());
        own.addTo(termsOf(peers.role())).writeTo(termsFrom(peers.role()));
        stances.put(peers.role(), own);
    }

    /** With the connected peers that have not been greeted yet. */
    void exchangeHellos() {
        Map<Integer, Channel> fresh = new TreeMap<>(peers.channels());
        fresh.keySet().removeAll(stances.keySet());
        fresh.values().forEach(this::sendHello);
        fresh.forEach((other, channel) -> {
            String name = peers.parties().get(other);
            channel.receive(STEP, hellos.item(other, HELLO_BYTES));
            termsOf(other).requireSameAs(termsFrom(other), peers.ownName(), name);
            stances.put(other, Stance.read(Terms.read(termsFrom(other)), name));
        });
    }

    Buffer nonceOf(int role) {
        return hellos.slice(role * HELLO_BYTES, NONCE_BYTES);
    }

    Agreement conclude() {
        exchangeHellos();
        return new Agreement(
                peers, Domain.of("garblekit").child("handshakes", hellos.toArray()), List.copyOf(stances.values()));
    }

    /** Everything about a job but its protocol and parties. */
    static Terms addJob(Terms terms, Job job) {
        return addAccess(terms.add("circuit", job.circuit().compiled().digest()), job)
                .add("compiled job", job.wiring().computation().digest());
    }

    /** Who gives each input, and who gets each output. Records of unfinished runs keep a digest of these terms. */
    static Terms addAccess(Terms terms, Job job) {
        return terms.add("inputs", describe(job.circuit().inputs(), job::giversOf))
                .add("outputs", describe(job.circuit().outputs(), job::recipientsOf));
    }

    private void sendHello(Channel channel) {
        try {
            channel.send(STEP, hellos.item(peers.role(), HELLO_BYTES));
        } catch (PeerException gone) {
            // The hellos that have arrived may show why. If they do not, the next use of this channel fails alike.
        }
    }

    private Buffer termsFrom(int role) {
        return hellos.slice(role * HELLO_BYTES + NONCE_BYTES, TERMS_BYTES);
    }

    private Terms termsOf(int speaker) {
        Protocol protocol = peers.protocol();
        List<String> parties = peers.parties();
        Terms terms = new Terms().add("wire version", WIRE_VERSION).add("protocol", protocol.name());
        new TreeMap<>(protocol.parameters()).forEach(terms::add);
        terms.add("roles (the garbler is first)", parties);
        return (onlyJob == null ? terms.add("circuit", "any") : addJob(terms, onlyJob))
                // Our own message, reflected back at us, fails here.
                .add("who the peer is", parties.get(speaker));
    }

    private static List<String> describe(List<Port> ports, Function<Port, Access> accessTo) {
        return ports.stream().map(port -> describe(port, accessTo.apply(port))).toList();
    }

    private static String describe(Port port, Access access) {
        String format = switch (port.format()) {
            case BYTES -> "bytes";
            case NUMBER_LSB_FIRST -> "lsb";
            case NUMBER_MSB_FIRST -> "msb";
            case SIGNED_NUMBER -> "signed";
        };
        return port.name() + "/" + port.width() + "/" + format + " of " + access;
    }
}
