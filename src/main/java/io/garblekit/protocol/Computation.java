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

    /** Covers the gates and where each role's wires begin. */
    public String digest() {
        return circuit.compiled().digest()
                + circuit.inputs().stream().map(input -> "/" + input.width()).collect(Collectors.joining());
    }
}
