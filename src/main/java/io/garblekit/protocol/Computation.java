package io.garblekit.protocol;

import io.garblekit.circuit.Circuit;
import java.util.stream.Collectors;

/** A circuit as a protocol sees it: one input for each role, in order, and one output, for the last role. */
public record Computation(Circuit circuit) {

    public int inputBits(int role) {
        return circuit.inputs().get(role).width();
    }

    public int outputBits() {
        return circuit.compiled().outputBits();
    }

    /** How many executions, from one to {@code most}, have at most so many bits of input and output together. */
    public int executionsWithin(int bits, int most) {
        int each = circuit.compiled().inputBits() + outputBits();
        return Math.max(1, Math.min(most, bits / Math.max(1, each)));
    }

    /** Covers the gates and where each role's wires begin. */
    public String digest() {
        return circuit.compiled().digest()
                + circuit.inputs().stream().map(input -> "/" + input.width()).collect(Collectors.joining());
    }
}
