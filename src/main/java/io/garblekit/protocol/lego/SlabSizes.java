package io.garblekit.protocol.lego;

import io.garblekit.commitment.XorCode;
import io.garblekit.commitment.XorCommitments;
import io.garblekit.protocol.Stock;
import io.garblekit.security.InvalidInputException;

/**
 * One call of Generate, and where its commitments lie: three for each gate, then one for each authenticator, OT string
 * and output, and then the blinders of VerLeak.
 */
record SlabSizes(int andGates, int inputs, int outputs, Buckets buckets, int deltaChecks) {
    private static final long MOST_BYTES = 2_000_000_000;

    SlabSizes(Stock amount, Buckets buckets, int deltaChecks) {
        this((int) amount.gates(), (int) amount.inputs(), (int) amount.outputs(), buckets, deltaChecks);
    }

    int gatesNeeded() {
        return (int) buckets.gatesNeeded(andGates, inputs);
    }

    int authenticatorsNeeded() {
        return (int) buckets.authenticatorsNeeded(andGates, inputs);
    }

    /** Returns the paper's Q. */
    int gates() {
        return withSlack(gatesNeeded(), buckets.gateCheckBits());
    }

    /** Returns the paper's A. */
    int authenticators() {
        return withSlack(authenticatorsNeeded(), buckets.authenticatorCheckBits());
    }

    int transfers() {
        return inputs + deltaChecks;
    }

    int firstAuthenticator() {
        return 3 * gates();
    }

    int firstTransfer() {
        return firstAuthenticator() + authenticators();
    }

    int firstOutput() {
        return firstTransfer() + transfers();
    }

    int firstBlinder() {
        return firstOutput() + outputs;
    }

    int commitments() {
        return firstBlinder() + XorCommitments.BLINDERS;
    }

    long componentBytes() {
        return (long) gates() * Components.GATE_BYTES + (long) authenticators() * Components.AUTHENTICATOR_BYTES;
    }

    double risk() {
        return buckets.risk(andGates, inputs).sum();
    }

    void requireFeasible(XorCode code) {
        if ((long) commitments() * code.itemBytes() > MOST_BYTES) {
            throw new InvalidInputException(
                    "a slab with buckets of " + buckets.gates() + " is too large; choose a smaller slab");
        }
    }

    /** Adds six standard deviations. In the rare case that too few survive, the evaluator cuts again. */
    private static int withSlack(int needed, int checkBits) {
        double checked = Math.scalb(1.0, -checkBits);
        return needed == 0 ? 0 : (int) Math.ceil((needed + 6 * Math.sqrt(needed * checked) + 16) / (1 - checked));
    }
}
