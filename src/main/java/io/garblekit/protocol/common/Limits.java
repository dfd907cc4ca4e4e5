package io.garblekit.protocol.common;

import io.garblekit.protocol.spi.Computation;
import io.garblekit.security.InvalidInputException;

/** The limits that several protocols share; docs/limits.md lists them all. */
public final class Limits {
    /** Each role's input, and the output, may have so many bits. */
    private static final int MAX_BITS = 1 << 20;

    private static final double MAX_BYTES = 1e15;

    /** The most prepared executions that share the online rounds. */
    public static final int ONLINE_AT_ONCE = 64;

    private static final int ONLINE_BITS_AT_ONCE = 1 << 15;

    private Limits() {}

    public static void requireWidths(String protocol, Computation computation) {
        InvalidInputException.unless(
                Math.max(computation.outputBits(), Math.max(computation.inputBits(0), computation.inputBits(1)))
                        <= MAX_BITS,
                protocol + " takes at most " + MAX_BITS
                        + " bits of input from each party, pads for its outputs included, and as many of output");
    }

    /** Refuses traffic that a plan's numbers could not hold. */
    public static long requireCountable(double bytes) {
        InvalidInputException.unless(
                bytes <= MAX_BYTES, "this would take more than a petabyte; use a smaller circuit or fewer executions");
        return (long) bytes;
    }

    public static int onlineAtOnce(Computation computation) {
        return computation.executionsWithin(ONLINE_BITS_AT_ONCE, ONLINE_AT_ONCE);
    }
}
