package io.garblekit.bench;

import io.garblekit.program.Terminal;
import java.time.Duration;

/** What a benchmark puts between each two parties. The rate is for each direction, and is infinite if there is no cap. */
public record Link(Duration roundTrip, double bytesPerSecond) {
    public static final Link LOOPBACK = new Link(Duration.ZERO, Double.POSITIVE_INFINITY);

    boolean isCapped() {
        return Double.isFinite(bytesPerSecond);
    }

    public String describe() {
        return "loopback"
                + (roundTrip.isZero() ? "" : " with a round trip of " + roundTrip.toMillis() + " ms")
                + (isCapped() ? Terminal.format(" at %.0f Mbit/s", bytesPerSecond * Byte.SIZE / 1e6) : "");
    }

    long oneWayNanos() {
        return roundTrip.toNanos() / 2;
    }

    long nanosToCarry(long bytes) {
        return Math.round((double) bytes * 1e9 / bytesPerSecond);
    }
}
