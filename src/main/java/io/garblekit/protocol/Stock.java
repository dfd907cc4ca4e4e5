package io.garblekit.protocol;

import io.garblekit.security.InvalidInputException;

/**
 * An amount of material from which any circuits can be built. It counts AND gates, the input bits of both parties with the
 * hidden ones, and the output bits that are not hidden.
 */
public record Stock(long gates, long inputs, long outputs) {
    public static final Stock NONE = new Stock(0, 0, 0);

    private static final long MOST = 1L << 50;

    public Stock {
        InvalidInputException.unless(
                Math.min(gates, Math.min(inputs, outputs)) >= 0 && Math.max(gates, Math.max(inputs, outputs)) <= MOST,
                "a stock has from 0 to 2^50 each of gates, inputs and outputs");
    }

    @Override
    public String toString() {
        return gates + " gates, " + inputs + " inputs, " + outputs + " outputs";
    }
}
