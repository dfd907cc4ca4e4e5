package io.garblekit.service;

import io.garblekit.concurrent.OwnThreads;
import java.time.Duration;

/** The threads of a server or a pool. */
final class Threads {
    private Threads() {}

    static Thread start(String job, Runnable work) {
        return new OwnThreads(job).start(work);
    }

    /** Returns whether it has ended. An interruption of the caller is kept for later. */
    static boolean awaitEnd(Thread thread, Duration limit) {
        try {
            thread.join(Math.max(1, limit.toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }

    /** Interrupts until it has ended, since a library may swallow one interruption. */
    static void stop(Thread thread) {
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
