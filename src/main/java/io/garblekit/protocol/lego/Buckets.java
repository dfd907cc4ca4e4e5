package io.garblekit.protocol.lego;

import io.garblekit.kernel.LegoKernel;
import io.garblekit.security.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of section 4.1, and Theorem 2's bound for them. An AND bucket has β {@code gates}, and one authenticator
 * fewer. A gate is checked with probability p_g = 2^-gateCheckBits. An input has β̃ gates and α̃ authenticators, and both are
 * odd, since the theorem's sums leave out ties.
 */
record Buckets(int gates, int gateCheckBits, int authenticatorCheckBits, int inputGates, int inputAuthenticators) {
    private static final int MOST_CHECK_BITS = 10;
    private static final int LARGEST_INPUT_BUCKET = 95;

    /** Roughly the bytes that are sent for a component, and for checking or soldering one of its wires. */
    private static final int GATE_BYTES = 112;

    private static final int AUTHENTICATOR_BYTES = 54;
    private static final int WIRE_BYTES = 16;

    /** The chance of any bad AND bucket, input authenticator and input bucket. */
    record Risk(double andBuckets, double inputAuthenticators, double inputBuckets) {
        double sum() {
            return andBuckets + inputAuthenticators + inputBuckets;
        }
    }

    /** Returns the parameters with the least traffic that keep the risk within the budget. */
    static Buckets search(long q, long n, double budget) {
        Buckets best = null;
        for (int gates = 2; gates <= LegoKernel.MAX_BUCKET && (best == null || gates <= best.gates + 2); gates++) {
            for (int gateBits = 1; gateBits <= MOST_CHECK_BITS; gateBits++) {
                for (int authenticatorBits = 1; authenticatorBits <= MOST_CHECK_BITS; authenticatorBits++) {
                    Buckets candidate = new Buckets(gates, gateBits, authenticatorBits, 1, 1).growInputs(q, n, budget);
                    if (candidate != null && (best == null || candidate.traffic(q, n) < best.traffic(q, n))) {
                        best = candidate;
                    }
                }
            }
        }
        if (best == null) {
            throw new InvalidInputException(
                    "no buckets are secure enough for so many slabs; use larger slabs or fewer executions");
        }
        return best;
    }

    int authenticators() {
        return gates - 1;
    }

    long gatesNeeded(long q, long n) {
        return q * gates + n * inputGates;
    }

    long authenticatorsNeeded(long q, long n) {
        return q * authenticators() + n * inputAuthenticators;
    }

    /** Returns the risk for q AND buckets and n inputs that are bucketed together. */
    Risk risk(long q, long n) {
        Odds g = new Odds(4, gateCheckBits, gatesNeeded(q, n));
        Odds a = new Odds(2, authenticatorCheckBits, authenticatorsNeeded(q, n));
        double andBuckets = 0;
        for (int l = 1; l <= gates; l++) {
            andBuckets += g.product(l, gates) * a.product(authenticators() + 2 - l, authenticators());
        }
        return new Risk(q * andBuckets, n * a.majority(inputAuthenticators), n * g.majority(inputGates));
    }

    private @Nullable Buckets growInputs(long q, long n, double budget) {
        Buckets sizes = this;
        while (Math.max(sizes.inputGates, sizes.inputAuthenticators) <= LARGEST_INPUT_BUCKET) {
            Risk risk = sizes.risk(q, n);
            if (risk.sum() <= budget) {
                return sizes;
            }
            if (risk.inputBuckets + risk.inputAuthenticators < budget / 64) {
                break;
            }
            int more = risk.inputBuckets > risk.inputAuthenticators ? 2 : 0;
            sizes = new Buckets(
                    gates,
                    gateCheckBits,
                    authenticatorCheckBits,
                    sizes.inputGates + more,
                    sizes.inputAuthenticators + 2 - more);
        }
        return null;
    }

    private double traffic(long q, long n) {
        return (double) gatesNeeded(q, n) * (GATE_BYTES + 3 * WIRE_BYTES) / (1 - Math.scalb(1.0, -gateCheckBits))
                + (double) authenticatorsNeeded(q, n)
                        * (AUTHENTICATOR_BYTES + WIRE_BYTES)
                        / (1 - Math.scalb(1.0, -authenticatorCheckBits));
    }

    /** The theorem's factors, for a component that is checked in one of so many ways. */
    private record Odds(int ways, int checkBits, long needed) {
        double product(int from, int to) {
            double checked = Math.scalb(1.0, -checkBits);
            double product = 1;
            for (int i = from; i <= to; i++) {
                double escaping = ways * i * (1 - checked);
                product *= escaping / (checked * needed + escaping);
            }
            return product;
        }

        double majority(int size) {
            int half = (size + 1) / 2;
            double term = product(half, size);
            double sum = term;
            for (int from = half - 1; from >= 1; from--) {
                term *= product(from, from);
                sum += term;
            }
            return sum;
        }
    }
}
