package io.garblekit.bench;

import io.garblekit.Outputs;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.Port;
import io.garblekit.memory.Bits;
import io.garblekit.program.GivenInputs;
import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Random inputs for a benchmark, and what they should give. */
record RandomInputs(GivenInputs inputs, Outputs expected) {
    static RandomInputs random(Circuit circuit) {
        SecureRandom random = new SecureRandom();
        Map<String, Bits> inputs = new LinkedHashMap<>();
        circuit.inputs().forEach(input -> inputs.put(input.name(), Bits.random(input.width(), random)));
        Bits expected = circuit.evaluate(Bits.concat(List.copyOf(inputs.values())));
        return new RandomInputs(new GivenInputs(inputs), new Outputs(circuit.outputs(), expected));
    }

    /** Takes every party's outputs. */
    void requireCorrect(List<Outputs> results) {
        for (Port output : expected.ports()) {
            List<Bits> received = results.stream()
                    .filter(own -> own.ports().contains(output))
                    .map(own -> own.bits(output.name()))
                    .toList();
            Bits value = expected.bits(output.name());
            // Either each recipient has the value, or they have shares of it.
            Benchmark.requireCorrect(received.stream().allMatch(value::equals)
                    || received.stream().reduce(Bits::xor).orElseThrow().equals(value));
        }
    }
}
