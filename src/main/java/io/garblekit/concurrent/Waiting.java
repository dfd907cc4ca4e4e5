package io.garblekit.concurrent;

import io.garblekit.security.PeerException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waits that an interruption ends with a {@link PeerException}, leaving the thread interrupted. */
public final class Waiting {
    public interface Blocking {
        void run() throws InterruptedException;
    }

    private Waiting() {}

    /** Waits on a monitor that the caller holds, and returns whether the condition came true within the limit. */
    public static boolean until(Object monitor, BooleanSupplier condition, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            run(() -> TimeUnit.NANOSECONDS.timedWait(monitor, left));
        }
        return true;
    }

    public static void run(Blocking step) {
        try {
            step.run();
        } catch (InterruptedException e) {
            throw PeerException.interrupted(e);
        }
    }
}
