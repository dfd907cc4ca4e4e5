package io.garblekit.engine.handshake;

import io.garblekit.circuit.Port;
import io.garblekit.engine.routing.Access;
import io.garblekit.engine.routing.CompiledJob;
import io.garblekit.engine.routing.JobDefinition;
import io.garblekit.protocol.Protocol;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;

/** The terms that describe a job to the peers, and to a store. */
public final class JobTerms {
    private JobTerms() {}

    /** Returns the digest by which a call names its job. */
    public static String digestOf(CompiledJob job) {
        return addJob(new Terms(), job).digest();
    }

    /** Stands for who gives each input and who gets each output. The records of unfinished runs keep this digest. */
    public static String digestOfAccess(JobDefinition job) {
        return addAccess(new Terms(), job).digest();
    }

    /** The digest is part of the stored format: with another digest, a store would not find its batches. */
    public static String digestForStore(Protocol protocol, List<String> parties, String self) {
        return addProtocol(new Terms(), protocol)
                .add("parties", parties)
                .add("self", self)
                .digest();
    }

    static Terms addProtocol(Terms terms, Protocol protocol) {
        terms.add("protocol", protocol.name());
        new TreeMap<>(protocol.parameters()).forEach(terms::add);
        return terms;
    }

    /** Adds everything about a job but its protocol and parties. */
    static Terms addJob(Terms terms, CompiledJob job) {
        terms.add("circuit", job.definition().circuit().compiled().digest());
        return addAccess(terms, job.definition())
                .add("compiled job", job.computation().digest());
    }

    private static Terms addAccess(Terms terms, JobDefinition job) {
        return terms.add("inputs", describe(job.circuit().inputs(), job::giversOf))
                .add("outputs", describe(job.circuit().outputs(), job::recipientsOf));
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
        return port.name() + "/" + port.width() + "/"
                + port.type()
                        .map(type -> Terms.digestOf(type.toString()).substring(0, 16))
                        .orElse(format) + " of " + access;
    }
}
