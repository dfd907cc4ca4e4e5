package io.garblekit.protocol.shelatshen;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.primitive.MatrixHash;

/** Eval, of section 4 of the paper. */
final class Evaluator implements Role {
    private final OtReceiver ot;

    Evaluator(OtReceiver ot) {
        this.ot = ot;
    }

    @Override
    public Bits run(Execution execution, Bits y) {
        Design design = execution.design();
        try (Arena arena = execution.toolkit().arena()) {
            // Step 1, and the choices of steps 7 and 8, which the extension hides.
            Bits encoded = design.encoding().encode(y, execution.toolkit().random());
            EvaluationSet cut = EvaluationSet.draw(execution, arena);
            ReceivedInputs inputs = new ReceivedInputs(execution, arena);
            try (ReceiverBatch transfers = ot.extend(encoded.append(cut.members()))) {
                // Steps 3 to 5.
                inputs.receiveCommitments();
                MatrixHash hash = execution.tossInputHash(arena);
                // Steps 7 and 8, and what steps 10 and 12 check of them.
                inputs.receiveLabels(transfers, hash, arena);
                inputs.check(cut, hash);
                inputs.checkConsistency(cut);
            }
            try (Convoy evaluated = Convoy.evaluating(execution, cut.evaluated(), inputs::inputOf)) {
                // Steps 6, 10 and 11.
                ReceivedCircuits circuits = new ReceivedCircuits(execution, arena);
                checkAndEvaluate(execution, cut, inputs.secrets(), circuits, evaluated);
                // Step 13.
                Bits output = circuits.majority(evaluated);
                // Step 14.
                if (design.paddedBits() > 0) {
                    if (!design.savesBandwidth()) {
                        cut.reveal(execution, inputs.secrets());
                    }
                    new OutputProof(execution, evaluated, cut)
                            .prove(output.slice(0, design.paddedBits()), circuits::phiOf);
                }
                return output.slice(design.paddedBits(), output.length() - design.paddedBits());
            }
        }
    }

    private static void checkAndEvaluate(
            Execution execution, EvaluationSet cut, Buffer secrets, ReceivedCircuits circuits, Convoy evaluated) {
        boolean saves = execution.design().savesBandwidth();
        try (Convoy checked = Convoy.garbling(execution, cut.checked(), secrets)) {
            if (saves) {
                circuits.checkDigests(checked);
            } else {
                circuits.checkAndEvaluate(checked, evaluated);
            }
            circuits.checkDecodings(checked);
        }
        if (saves) {
            // Every checked circuit has passed, so a garbler that hangs up on seeing the cut escapes nothing.
            cut.reveal(execution, secrets);
            circuits.evaluateCommitted(evaluated);
        }
    }

    @Override
    public void close() {
        ot.close();
    }
}
