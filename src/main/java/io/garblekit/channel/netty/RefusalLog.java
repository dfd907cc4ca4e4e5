package io.garblekit.channel.netty;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Logs the certificates that a listener turns away. Anyone can bring one, so there are only a few lines a minute. It is thread-safe. */
final class RefusalLog {
    static final int LINES_PER_PERIOD = 10;
    static final Duration PERIOD = Duration.ofMinutes(1);

    private final Consumer<String> log;
    private final LongSupplier nanoTime;

    // The monitor guards these.
    private final Set<String> loggedInPeriod = new HashSet<>();
    private long periodStart;
    private long leftOut;

    RefusalLog(Consumer<String> log, LongSupplier nanoTime) {
        this.log = log;
        this.nanoTime = nanoTime;
        this.periodStart = nanoTime.getAsLong();
    }

    /** All three texts must be printable. A client that keeps trying takes one line of a period, and so hides no other. */
    synchronized void note(String remote, String certificate, String reason) {
        long now = nanoTime.getAsLong();
        if (now - periodStart >= PERIOD.toNanos()) {
            periodStart = now;
            loggedInPeriod.clear();
        }
        if (loggedInPeriod.size() == LINES_PER_PERIOD || !loggedInPeriod.add(certificate)) {
            leftOut++;
            return;
        }
        log.accept("Turned away " + remote + " with " + certificate + ": " + reason
                + (leftOut == 0 ? "" : " (" + leftOut + " earlier refusals were not logged)"));
        leftOut = 0;
    }
}
