package io.garblekit;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Protocol;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Before any secret is used, the parties compare their jobs and derive a fresh domain for all their hashes. */
record Handshake(Peers peers, @Nullable Job onlyJob) {
    /** Raise it with any change to a message, to a hash's input, or to the order of compiled gates. */
    static final int WIRE_VERSION = 3;

    static final String STEP = "the handshake";

    private static final int NONCE_BYTES = 32;
    private static final int TERMS_BYTES = 4096;
    private static final int HELLO_BYTES = NONCE_BYTES + TERMS_BYTES;

    Domain run(Toolkit toolkit) {
        try (Arena arena = toolkit.arena()) {
            List<String> parties = peers.parties();
            Buffer hellos = arena.take(parties.size(), HELLO_BYTES);
            Buffer own = hellos.item(peers.role(), HELLO_BYTES);
            Cursor fields = own.cursor();
            fields.next(NONCE_BYTES).randomize(toolkit.random());
            termsOf(peers.role()).writeTo(fields.rest());
            peers.channels().values().forEach(channel -> channel.send(STEP, own));
            peers.channels().forEach((other, channel) -> {
                Buffer theirs = channel.receive(STEP, hellos.item(other, HELLO_BYTES));
                termsOf(other)
                        .requireSameAs(theirs.slice(NONCE_BYTES, TERMS_BYTES), peers.ownName(), parties.get(other));
            });
            return Domain.of("garblekit").child("handshakes", hellos.toArray());
        }
    }

    /** Everything about a job but its protocol and parties. */
    static Terms addJob(Terms terms, Job job) {
        return terms.add("circuit", job.circuit().compiled().digest())
                .add("inputs", describe(job.circuit().inputs(), job::giversOf))
                .add("outputs", describe(job.circuit().outputs(), job::recipientsOf))
                .add("compiled job", job.wiring().computation().digest());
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
