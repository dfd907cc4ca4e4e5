package io.garblekit.channel;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Waits briefly without sleeping, since waking a thread can take longer than a near peer takes to answer. It yields to any thread
 * that has work. A connection whose answers come late stops doing this.
 */
final class SpinWait {
    private static final long LONGEST_NANOS = 300_000;

    /** After so many waits in a row that spinning would not have ended, the next one sleeps at once. */
    private static final int MOST_LATE_ANSWERS = 4;

    private final Transport transport;
    private final AtomicInteger lateAnswers = new AtomicInteger();

    SpinWait(Transport transport) {
        this.transport = transport;
    }

    /** Spins until {@code ready} if that is worth trying, and then runs {@code sleep}, which waits for the same. */
    @SuppressWarnings("ThreadPriorityCheck") // Nothing but speed depends on the yield.
    void await(boolean maySpin, BooleanSupplier ready, Runnable sleep) {
        transport.onReceiving();
        if (ready.getAsBoolean()) {
            sleep.run();
            return;
        }
        long start = System.nanoTime();
        transport.poll();
        if (!maySpin) {
            sleep.run();
            return;
        }
        while (!ready.getAsBoolean()
                && lateAnswers.get() < MOST_LATE_ANSWERS
                && System.nanoTime() - start < LONGEST_NANOS) {
            Thread.yield();
            transport.poll();
        }
        sleep.run();
        boolean late = System.nanoTime() - start > LONGEST_NANOS;
        lateAnswers.updateAndGet(count -> late ? Math.min(MOST_LATE_ANSWERS, count + 1) : 0);
    }
}
