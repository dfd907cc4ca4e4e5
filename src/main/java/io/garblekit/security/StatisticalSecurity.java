package io.garblekit.security;

import io.garblekit.annotation.Internal;

/** The bits of statistical security that the malicious two-party protocols take. */
@Internal
public final class StatisticalSecurity {
    public static final int MIN = 40;
    public static final int MAX = 80;

    /** Keeps probing far less likely than a cheater's other chances. */
    private static final int PROBE_MARGIN = 8;

    private StatisticalSecurity() {}

    public static int require(int bits) {
        InvalidInputException.unless(
                bits >= MIN && bits <= MAX, "security must be from " + MIN + " to " + MAX + ", not " + bits);
        return bits;
    }

    /** Learning anything of an encoded input takes this many probes, each of which is noticed half of the time. */
    public static int probeDistance(int bits) {
        return bits + PROBE_MARGIN + 1;
    }
}
