package io.garblekit.protocol.shelatshen;

import io.garblekit.garbling.Pass;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.SenderBatch;
import io.garblekit.primitive.MatrixHash;
import java.security.SecureRandom;

/** Gen, of section 4 of the paper. */
record Garbler(OtSender ot) implements Role {

    @Override
    public Bits run(Execution execution, Bits x) {
        Layout layout = execution.layout();
        SecureRandom random = execution.toolkit().random();
        try (SenderBatch transfers = ot.extend(layout.transfers());
                Arena arena = execution.toolkit().arena()) {
            // Steps 1 and 2: x̄ = x ‖ e ‖ r, and each circuit's randomness.
            Bits pad = Bits.random(layout.paddedBits(), random);
            Bits extended = x.append(pad).append(Bits.random(MatrixHash.HIDING_BITS, random));
            SentInputs inputs = new SentInputs(execution, extended, arena);
            // Steps 3 to 5.
            inputs.commit();
            MatrixHash hash = execution.tossInputHash(arena);
            // Steps 7 and 8.
            inputs.transfer(transfers, hash, arena);
            // Steps 9, 10, 6 and 14.
            Bits padded = layout.savesBandwidth() ? sendEvaluatedOnly(execution, inputs) : sendAll(execution, inputs);
            return padded.xor(pad);
        }
    }

    private static Bits sendAll(Execution execution, SentInputs inputs) {
        try (CircuitCopies<Pass> all = CircuitCopies.garbling(execution, execution.allCircuits(), inputs.seeds())) {
            SentCircuits circuits = new SentCircuits(execution, all);
            circuits.sendTables();
            circuits.sendDecodings();
            return execution.layout().paddedBits() == 0
                    ? Bits.zeros(0)
                    : new OutputProof(execution, all, EvaluationSet.receive(execution, inputs.evaluationKeys()))
                            .verify();
        }
    }

    /** The digests fix the circuits. Nothing is stored: the evaluated ones are garbled again. */
    private static Bits sendEvaluatedOnly(Execution execution, SentInputs inputs) {
        try (CircuitCopies<Pass> all = CircuitCopies.garbling(execution, execution.allCircuits(), inputs.seeds())) {
            SentCircuits circuits = new SentCircuits(execution, all);
            circuits.sendDigests();
            circuits.sendDecodings();
        }
        EvaluationSet cut = EvaluationSet.receive(execution, inputs.evaluationKeys());
        try (CircuitCopies<Pass> evaluated = CircuitCopies.garbling(execution, cut.evaluated(), inputs.seeds())) {
            new SentCircuits(execution, evaluated).sendTables();
            return execution.layout().paddedBits() == 0
                    ? Bits.zeros(0)
                    : new OutputProof(execution, evaluated, cut).verify();
        }
    }

    @Override
    public void close() {
        ot.close();
    }
}
