package io.garblekit;

import io.garblekit.channel.Channel;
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
record Handshake(
        Protocol protocol, List<String> parties, @Nullable Job onlyJob) {
    /** Raise it with any change to a message, to a hash's input, or to the order of compiled gates. */
    static final int WIRE_VERSION = 2;

    static final String STEP = "the handshake";

    private static final int NONCE_BYTES = 32;
    private static final int TERMS_BYTES = 4096;

    Domain run(int role, Channel channel, Toolkit toolkit) {
        try (Arena arena = toolkit.arena()) {
            Buffer own = arena.take(NONCE_BYTES + TERMS_BYTES);
            Cursor fields = own.cursor();
            fields.next(NONCE_BYTES).randomize(toolkit.random());
            termsOf(role).writeTo(fields.rest());
            channel.send(STEP, own);

            Buffer theirs = channel.receive(STEP, arena.take(own.size()));
            termsOf(1 - role)
                    .requireSameAs(theirs.slice(NONCE_BYTES, TERMS_BYTES), parties.get(role), parties.get(1 - role));
            return Domain.of("garblekit")
                    .child("garbler", (role == 0 ? own : theirs).toArray())
                    .child("evaluator", (role == 0 ? theirs : own).toArray());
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
