package io.garblekit.channel;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** When a connection last made progress, in either direction and on any substream. The connection's lock guards it. */
final class ProgressClock {
    /** Fewer bytes are no progress yet, so that a peer cannot keep a wait alive by trickling. */
    static final int STEP_BYTES = 8 << 10;

    /** Often enough for any practical timeout at the peer, and too seldom to slow a fast link. */
    private static final Duration REPORT_INTERVAL = Duration.ofMillis(50);

    private volatile long lastProgress = System.nanoTime();
    private volatile @Nullable ProgressClock other;
    private int bytesTowardsStep;

    /** Returns whether to tell the peer of so many of its bytes, if it was last told at that time. */
    static boolean isReportDue(long bytes, long lastReport) {
        return bytes >= STEP_BYTES && System.nanoTime() - lastReport >= REPORT_INTERVAL.toNanos();
    }

    void restart() {
        lastProgress = System.nanoTime();
    }

    /** Counts bytes that have arrived here, that have arrived at the peer, or that the peer has read. */
    void onMoved(int bytes) {
        bytesTowardsStep += bytes;
        if (bytesTowardsStep >= STEP_BYTES) {
            bytesTowardsStep = 0;
            restart();
        }
    }

    /** Counts that connection's progress too. It needs no lock. */
    void follow(ProgressClock clock) {
        other = clock;
    }

    /** Returns how long a wait that began at this time has gone without progress. */
    long idleNanos(long start) {
        long now = System.nanoTime();
        long idle = Math.min(now - start, now - lastProgress);
        ProgressClock followed = other;
        return followed == null ? idle : Math.min(idle, now - followed.lastProgress);
    }
}
