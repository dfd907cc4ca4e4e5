package io.garblekit.protocol.lindellriva;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.commitment.SplitCommitments;
import io.garblekit.cutandchoose.BchEncoding;
import io.garblekit.cutandchoose.ProbeResistantEncoding;
import io.garblekit.ot.OtExtension;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Computation;
import io.garblekit.security.InvalidInputException;

/** The two circuits of Figure A.1 for one computation, and the commitments to their masks. */
record Design(Computation computation, Security security, Shape main, Shape recovery, SplitCommitments masks) {
    /** The length of the secret D. The paper's fallback d is shorter, which lets D be guessed; here both are a block. */
    static final int SECRET_BITS = 128;

    /** Of each role's input, and of the output. */
    static final int MAX_BITS = 1 << 20;

    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    static Design of(Computation computation, Security security, Toolkit toolkit) {
        int xBits = computation.inputBits(LindellRiva.GARBLER);
        int yBits = computation.inputBits(LindellRiva.EVALUATOR);
        if (Math.max(computation.outputBits(), Math.max(xBits, yBits)) > MAX_BITS) {
            throw new InvalidInputException("lindell-riva takes at most " + MAX_BITS
                    + " bits of input from each party, pads for the garbler's outputs included, and as many of output");
        }
        SplitCommitments masks = new SplitCommitments(toolkit, security.splits(), xBits);
        ProbeResistantEncoding forD = new BchEncoding(SECRET_BITS, security.probeDistance());
        ProbeResistantEncoding forY = yBits == SECRET_BITS ? forD : new BchEncoding(yBits, security.probeDistance());

        // C(x, y(2), y(1)) = f(x, E·y(1) ⊕ y(2))
        Circuit main = circuit(xBits, forY, (builder, x, y) -> builder.call(computation.circuit(), x.append(y)));
        // C′ gives x if D = E′·d(1) ⊕ d(2). D and d(2) are both public, so their XOR serves as one input.
        Circuit recovery = circuit(xBits, forD, (builder, x, difference) -> x.and(difference.isZero()));
        return new Design(
                computation,
                security,
                new Shape("main", main.compiled(), xBits, forY, true, masks.commitmentBytes()),
                new Shape("recovery", recovery.compiled(), xBits, forD, false, masks.commitmentBytes()),
                masks);
    }

    private interface Body {
        Wires apply(CircuitBuilder builder, Wires x, Wires decoded);
    }

    private static Circuit circuit(int xBits, ProbeResistantEncoding encoding, Body body) {
        CircuitBuilder builder = new CircuitBuilder();
        Wires x = builder.input("x", xBits, FORMAT);
        Wires correction = builder.input("correction", encoding.inputBits(), FORMAT);
        Wires encoded = builder.input("encoded", encoding.encodedBits(), FORMAT);
        Wires decoded = builder.call(encoding.decoder(), encoded).xor(correction);
        builder.output("output", body.apply(builder, x, decoded), FORMAT);
        return builder.build();
    }

    /** The OTs of one execution: the bits of y(1), then those of d(1). */
    int transfers() {
        return main.encodedBits() + recovery.encodedBits();
    }

    /** The executions whose OTs are extended together. */
    int executionsPerExtension() {
        return Math.max(1, OtExtension.MAX_BATCH / 8 / transfers());
    }
}
