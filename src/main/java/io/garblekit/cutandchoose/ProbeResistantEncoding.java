package io.garblekit.cutandchoose;

import io.garblekit.circuit.Circuit;
import io.garblekit.memory.Bits;
import java.security.SecureRandom;

/**
 * A linear map from encoded bits onto an input, such that a few bits of a uniform encoding say nothing about the input
 * (Lindell and Pinkas, 2007). A garbler that spoils OTs to learn enough bits is almost surely caught.
 */
public interface ProbeResistantEncoding {
    int inputBits();

    int encodedBits();

    /** Returns the map, as a circuit of XOR gates alone. */
    Circuit decoder();

    /** Applies the map in the clear. No bit affects the time. */
    Bits decode(Bits encoded);

    /** Returns an encoding of the input, drawn uniformly from all of them. No bit affects the time. */
    Bits encode(Bits input, SecureRandom random);
}
