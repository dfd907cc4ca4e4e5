package io.garblekit.concurrent;

import java.time.Duration;

/** Starts and stops single threads. */
public final class Threads {
    private Threads() {}

    public static Thread start(String job, Runnable work) {
        return new OwnThreads(job).start(work);
    }

    /** Returns whether it has ended. An interruption of the caller is kept for later. */
    public static boolean awaitEnd(Thread thread, Duration limit) {
        try {
            thread.join(Math.max(1, limit.toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }

    /** Interrupts until it has ended, since a library may swallow one interruption. */
    public static void stop(Thread thread) {
        boolean interrupted = false;
        do {
            interrupted |= Thread.interrupted();
            thread.interrupt();
        } while (!awaitEnd(thread, Duration.ofMillis(100)));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
