package io.garblekit.protocol.spi;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.Port;
import java.util.List;

/**
 * A circuit as a protocol sees it: one input for each role, in order, and one output. The engine builds it around the job's circuit.
 *
 * @param randomBits for each role, how many bits at the end of its input the protocol draws for it, in secret. They
 *     are 0 unless the output goes to all roles.
 * @param hiddenOutputBits how many bits at the end of the output stay hidden. An input after the roles' is hidden too.
 *     Only a protocol with hidden values is given either.
 * @param ownOutputBits how many bits of the output go to each role. It is empty unless each role gets a part.
 */
public record Computation(
        Circuit circuit, List<Integer> randomBits, int hiddenOutputBits, List<Integer> ownOutputBits) {
    public Computation {
        randomBits = List.copyOf(randomBits);
        ownOutputBits = List.copyOf(ownOutputBits);
    }

    /** Returns the width of the role's input, its random bits included. */
    public int inputBits(int role) {
        return circuit.inputs().get(role).width();
    }

    public int chosenBits(int role) {
        return inputBits(role) - randomBits.get(role);
    }

    public int hiddenInputBits() {
        return Port.totalWidth(
                circuit.inputs().subList(randomBits.size(), circuit.inputs().size()));
    }

    public int revealedBits() {
        return outputBits() - hiddenOutputBits;
    }

    public int outputBits() {
        return circuit.compiled().outputBits();
    }

    /** Returns the size of the role's own part of the output. */
    public int outputBits(int role) {
        return ownOutputBits.get(role);
    }

    /** Returns how many executions, from one to {@code most}, have at most so many bits of input and output together. */
    public int executionsWithin(int bits, int most) {
        int each = circuit.compiled().inputBits() + outputBits();
        return Math.max(1, Math.min(most, bits / Math.max(1, each)));
    }

    /** Covers the gates, and where each kind of wire begins. */
    public String digest() {
        StringBuilder digest = new StringBuilder(circuit.compiled().digest());
        for (int role = 0; role < randomBits.size(); role++) {
            digest.append('/').append(chosenBits(role)).append('+').append(randomBits.get(role));
        }
        ownOutputBits.forEach(bits -> digest.append('>').append(bits));
        return digest.append('/').append(hiddenOutputBits).toString();
    }
}
