package io.garblekit.testing;

import io.garblekit.Job;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.circuit.Circuit;
import io.garblekit.protocol.Protocol;
import java.util.function.Function;

/** Runs both parties of a job through the public API. */
public final class Parties {
    public static final String GARBLER = "bank";
    public static final String EVALUATOR = "shop";

    public final Wiretap garblersTap = new Wiretap();
    public final Wiretap evaluatorsTap = new Wiretap();
    public PartyOptions garblersOptions = PartyOptions.defaults();
    public PartyOptions evaluatorsOptions = PartyOptions.defaults();

    /** The circuit's first input goes to the garbler, and its second to the evaluator. */
    public static Job job(Protocol protocol, Circuit circuit, String... recipients) {
        return Job.builder()
                .protocol(protocol)
                .circuit(circuit)
                .parties(GARBLER, EVALUATOR)
                .input(circuit.inputs().get(0).name(), GARBLER)
                .input(circuit.inputs().get(1).name(), EVALUATOR)
                .output(circuit.outputs().get(0).name(), recipients)
                .build();
    }

    public <A, B> Both<A, B> run(Job job, Function<Party, A> garbler, Function<Party, B> evaluator) {
        return run(job, garbler, job, evaluator);
    }

    public <A, B> Both<A, B> run(
            Job garblersJob, Function<Party, A> garbler, Job evaluatorsJob, Function<Party, B> evaluator) {
        try (Network network = new InMemoryNetwork()) {
            return Both.run(
                    () -> use(garblersJob.join(GARBLER, garblersTap.on(network), garblersOptions), garbler),
                    () -> use(evaluatorsJob.join(EVALUATOR, evaluatorsTap.on(network), evaluatorsOptions), evaluator));
        }
    }

    private static <T> T use(Party party, Function<Party, T> work) {
        try (party) {
            return work.apply(party);
        }
    }
}
