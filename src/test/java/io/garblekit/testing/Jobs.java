package io.garblekit.testing;

import io.garblekit.Job;
import io.garblekit.circuit.Circuit;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.spi.Computation;
import java.util.List;

/** Small two-party jobs and computations. */
public final class Jobs {
    public static final String GARBLER = "bank";
    public static final String EVALUATOR = "shop";
    public static final List<String> PARTIES = List.of(GARBLER, EVALUATOR);

    private Jobs() {}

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

    public static Computation computation(Circuit circuit) {
        return new Computation(circuit, List.of(0, 0), 0, List.of());
    }
}
