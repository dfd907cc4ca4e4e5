package io.garblekit.protocol.common;

import io.garblekit.concurrent.OwnThreads;
import io.garblekit.protocol.spi.Challenges;
import io.garblekit.protocol.spi.HangUps;
import io.garblekit.security.GarblekitException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts the last online rounds of one connection as challenges. So that calls need not wait for the disk, one saved
 * hang-up stands for all that follow each other closely, and is taken back once they pause.
 */
public final class LastRounds implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LastRounds.class);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final HangUps hangUps;
    private final OwnThreads threads = new OwnThreads("hang-ups");
    private final ScheduledExecutorService timer = new ScheduledThreadPoolExecutor(1, threads);
    private final Lock lock = new ReentrantLock();

    // The lock guards these.
    private boolean reserved;
    private boolean recentlyUsed;

    public LastRounds(Challenges challenges) {
        this.hangUps = challenges.hangUps();
    }

    /** The steps show the peer the result, and check its own. */
    public void count(Runnable steps) {
        lock.lock();
        try {
            if (!reserved) {
                lookAgainLater();
                hangUps.reserveRound();
            }
            reserved = false;
            hangUps.countRound(() -> Challenges.show("the result of the call", steps));
            reserved = true;
            recentlyUsed = true;
        } finally {
            lock.unlock();
        }
    }

    /** No round may be running. */
    @Override
    public void close() {
        lock.lock();
        try {
            release();
            // The timer saves only under the lock, so this interrupts no write.
            timer.shutdownNow();
        } finally {
            lock.unlock();
        }
        threads.awaitEnd();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void lookAgainLater() {
        timer.schedule(this::releaseIfPaused, PAUSE.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void releaseIfPaused() {
        lock.lock();
        try {
            if (reserved && recentlyUsed) {
                recentlyUsed = false;
                lookAgainLater();
            } else {
                release();
            }
        } finally {
            lock.unlock();
        }
    }

    private void release() {
        try {
            if (reserved) {
                reserved = false;
                hangUps.releaseRound();
            }
        } catch (GarblekitException | UncheckedIOException e) {
            LOG.warn("A hang-up that did not happen may stay counted: {}", e.getMessage());
        }
    }
}
