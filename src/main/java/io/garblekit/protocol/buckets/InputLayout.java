package io.garblekit.protocol.buckets;

import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.cutandchoose.ProbeResistantEncoding;
import io.garblekit.memory.Bits;

/**
 * The input wires of a bucket's circuit, in order: the bits that the garbler chooses; the public correction, which turns the
 * decoded bits into those that the evaluator chooses; the garbler's random bits; and the encoding of all the evaluator's input,
 * whose bits beyond the correction stay uniform. The first two get their labels online, and the last by OT.
 */
public record InputLayout(int garblerBits, int correctionBits, int randomBits, ProbeResistantEncoding encoding) {
    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    /** A function of both parties' whole inputs. */
    public interface Body {
        Wires apply(CircuitBuilder builder, Wires garblers, Wires evaluators);
    }

    /** Returns the body as a circuit with these inputs. */
    public CompiledCircuit around(Body body) {
        CircuitBuilder builder = new CircuitBuilder();
        Wires x = builder.input("x", garblerBits, FORMAT);
        Wires correction = builder.input("correction", correctionBits, FORMAT);
        Wires random = builder.input("random", randomBits, FORMAT);
        Wires decoded = builder.call(encoding.decoder(), builder.input("encoded", encodedBits(), FORMAT));
        Wires corrected = decoded.xor(correction.append(builder.zeros(decoded.width() - correctionBits)));
        return builder.output("output", body.apply(builder, x.append(random), corrected), FORMAT)
                .build()
                .compiled();
    }

    public int encodedBits() {
        return encoding.encodedBits();
    }

    public int onlineBits() {
        return garblerBits + correctionBits;
    }

    public int offlineBits() {
        return randomBits + encodedBits();
    }

    /** Which commitment of each online wire is opened, given those of the garbler's wires. */
    Bits onlinePositions(Bits garblers, Bits correction) {
        return garblers.slice(0, garblerBits).append(correction);
    }

    Bits offlinePositions(Bits garblers, Bits encoded) {
        return garblers.slice(garblerBits, randomBits).append(encoded);
    }
}
