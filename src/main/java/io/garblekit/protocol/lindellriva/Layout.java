package io.garblekit.protocol.lindellriva;

import io.garblekit.circuit.Wires;
import io.garblekit.commitment.SplitCommitments;
import io.garblekit.cutandchoose.BchEncoding;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.BucketCircuit;
import io.garblekit.protocol.buckets.BucketCircuit.Body;
import io.garblekit.protocol.buckets.CircuitKind;
import io.garblekit.protocol.buckets.InputLayout;
import io.garblekit.protocol.buckets.InputOrder;
import io.garblekit.protocol.common.Limits;
import io.garblekit.protocol.common.OtBatches;
import io.garblekit.protocol.spi.Computation;

/** A computation's main circuit C and recovery circuit C′ (Figure A.1), and the commitments to their masks. */
record Layout(
        Computation computation, Security security, CircuitKind main, CircuitKind recovery, SplitCommitments masks) {
    /** The length of the secret D. The paper's fallback d is shorter, which lets D be guessed; here both are a block. */
    static final int SECRET_BITS = 128;

    static Layout of(Computation computation, Security security, Toolkit toolkit) {
        Limits.requireWidths(LindellRiva.NAME, computation);
        int xBits = computation.inputBits(LindellRiva.GARBLER);
        int yBits = computation.inputBits(LindellRiva.EVALUATOR);
        SplitCommitments masks = new SplitCommitments(toolkit, security.splits(), xBits);
        InputOrder order = new SplitMask(toolkit, masks, xBits);
        InputLayout withD =
                new InputLayout(xBits, SECRET_BITS, 0, new BchEncoding(SECRET_BITS, security.probeDistance()));
        InputLayout withY = yBits == SECRET_BITS
                ? withD
                : new InputLayout(xBits, yBits, 0, new BchEncoding(yBits, security.probeDistance()));

        // C(x, y(2), y(1)) = f(x, E·y(1) ⊕ y(2))
        Body function = Body.calling(computation.circuit(), Wires::append);
        // C′ gives x if D = E′·d(1) ⊕ d(2). D and d(2) are both public, so their XOR serves as one input.
        Body revealing =
                new Body(SECRET_BITS - 1L + xBits, xBits, 0, (builder, x, difference) -> x.and(difference.isZero()));
        return new Layout(
                computation,
                security,
                new CircuitKind("main", new BucketCircuit(withY, function), order, true),
                new CircuitKind("recovery", new BucketCircuit(withD, revealing), order, false),
                masks);
    }

    /** A margin adds splits, which no execution's record holds. So records of all margins run alike. */
    Layout withMargin(int bits, Toolkit toolkit) {
        Security raised = security.withMargin(bits);
        int xBits = main.inputs().garblerBits();
        SplitCommitments longer = new SplitCommitments(toolkit, raised.splits(), xBits);
        InputOrder order = new SplitMask(toolkit, longer, xBits);
        return new Layout(computation, raised, main.withOrder(order), recovery.withOrder(order), longer);
    }

    /** Returns the OTs of one execution: the bits of y(1), then those of d(1). */
    int transfers() {
        return main.inputs().encodedBits() + recovery.inputs().encodedBits();
    }

    /** The executions whose OTs are extended together. */
    int executionsPerExtension() {
        return OtBatches.perExtension(transfers());
    }
}
