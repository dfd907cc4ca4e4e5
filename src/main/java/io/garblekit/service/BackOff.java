package io.garblekit.service;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Pauses that double after each failure, with jitter, so that many clients do not all return at once. */
final class BackOff {
    private static final Duration FIRST = Duration.ofMillis(50);

    private final Duration longest;
    private Duration next = FIRST;

    BackOff(Duration longest) {
        this.longest = longest;
    }

    synchronized Duration afterFailure() {
        long nanos = next.toNanos();
        next = Collections.min(List.of(next.multipliedBy(2), longest));
        return Duration.ofNanos(nanos - ThreadLocalRandom.current().nextLong(nanos / 4));
    }

    synchronized void reset() {
        next = FIRST;
    }
}
