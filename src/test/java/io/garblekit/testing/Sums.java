package io.garblekit.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.Protocols;
import io.garblekit.Values;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.protocol.Protocol;
import java.util.List;

/** A small job under any protocol: the last party learns its number plus a thousand of each other party. */
public final class Sums {
    public static final List<String> STORING =
            List.of("lindell-riva", "dualex", "authenticated", "lego", "three-party");
    public static final long FIXED = 1000;

    private static final List<String> PORTS = List.of("a", "b", "c");

    private Sums() {}

    public static Job job(String protocol) {
        return job(Protocols.named(protocol).orElseThrow());
    }

    public static Job job(Protocol protocol) {
        return job(protocol, Match.NAMES.subList(0, protocol.roles().size()).toArray(String[]::new));
    }

    public static Job job(Protocol protocol, String... parties) {
        CircuitBuilder circuit = new CircuitBuilder();
        var sum = circuit.unsigned("a", 16);
        Job.Builder job = Job.builder().protocol(protocol).parties(parties).input("a", parties[0]);
        for (int role = 1; role < parties.length; role++) {
            sum = sum.add(circuit.unsigned(PORTS.get(role), 16));
            job.input(PORTS.get(role), parties[role]);
        }
        return job.circuit(circuit.output("sum", sum).build())
                .output("sum", parties[parties.length - 1])
                .build();
    }

    public static int lastRole(Job job) {
        return job.parties().size() - 1;
    }

    public static Values fixed(int role) {
        return Values.of(PORTS.get(role), FIXED);
    }

    public static Values number(Job job, long number) {
        return Values.of(PORTS.get(lastRole(job)), number);
    }

    /** One execution, as any party. The last one checks its output. */
    public static Outputs add(Job job, Party party, long number) {
        int role = job.parties().indexOf(party.name());
        return role < lastRole(job)
                ? party.compute(fixed(role))
                : check(job, number, party.compute(number(job, number)));
    }

    public static Outputs check(Job job, long number, Outputs outputs) {
        assertThat(outputs.number("sum")).isEqualTo((number + FIXED * lastRole(job)) % 65_536);
        return outputs;
    }
}
