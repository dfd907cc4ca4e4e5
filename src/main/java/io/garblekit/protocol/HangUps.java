package io.garblekit.protocol;

import io.garblekit.annotation.Internal;
import io.garblekit.security.BannedException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/**
 * The challenges that one peer has seen and not answered, over all its connections. Each was a try at cheating, so later
 * batches are sized for a margin of extra bits that pays for them. Thread-safe.
 */
@Internal
public final class HangUps {
    public static final int DEFAULT_LIMIT = 1_000_000;

    /** Below the usual timeout, since a challenge for a peer that has given up would count as a hang-up. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private final String peer;
    private final int limit;
    private final IntConsumer save;

    private volatile int counted;
    private int open;
    private int batchesUnderWay;

    /**
     * @param counted what {@code save} was last given
     * @param limit so many hang-ups ban the peer
     * @param save durably keeps the count that a crash would leave: the counted hang-ups and the open challenges. It runs
     *     under this object's lock, and if it throws, the challenge is not shown.
     */
    public HangUps(String peer, int counted, int limit, IntConsumer save) {
        if (counted < 0 || limit < 1) {
            throw new InvalidInputException("a count of hang-ups cannot be negative, and their limit is at least 1");
        }
        this.peer = peer;
        this.counted = counted;
        this.limit = limit;
        this.save = save;
    }

    /** A count that ends with the process. */
    public static HangUps inMemory(String peer) {
        return new HangUps(peer, 0, DEFAULT_LIMIT, count -> {});
    }

    /** The margin after so many hang-ups: ⌈2·lg(hangUps + 1)⌉ bits. */
    public static int marginFor(long hangUps) {
        return Long.SIZE - Long.numberOfLeadingZeros((hangUps + 1) * (hangUps + 1) - 1);
    }

    /** Takes no lock. */
    public int counted() {
        return counted;
    }

    /** Takes no lock. */
    public boolean hasReachedLimit() {
        return counted >= limit;
    }

    public void requireBelowLimit() {
        if (hasReachedLimit()) {
            throw new BannedException(peer + " is banned (" + describe() + ")");
        }
    }

    /** The reason for a ban at the limit. */
    public String describe() {
        return counted + " connections have ended after it had seen a challenge, as a cheater's would";
    }

    /** For hang-ups that were counted elsewhere. It never lowers the count. */
    public synchronized void raiseTo(int count) {
        if (count > counted) {
            counted = count;
            notifyAll();
            save.accept(counted + open);
        }
    }

    /** Forgets the counted hang-ups. The open challenges still count. */
    public synchronized void reset() {
        counted = 0;
        notifyAll();
        save.accept(open);
    }

    /** Returns the margin for a new batch, which covers the others under way. Pair it with {@link #endBatch}. */
    public synchronized int beginBatch() {
        return marginFor((long) counted + batchesUnderWay++);
    }

    public synchronized void endBatch() {
        batchesUnderWay--;
    }

    /** Counts a hang-up before the steps run, and takes it back if they all do. */
    public void countDuring(Runnable steps) {
        openChallenge();
        boolean answered = false;
        try {
            steps.run();
            answered = true;
        } finally {
            closeChallenge(answered);
        }
    }

    private synchronized void openChallenge() {
        if (!await(() -> open == 0 || (long) counted + open < limit)) {
            throw new PeerException(peer + " has as many challenges open as it has hang-ups left; try again later");
        }
        requireBelowLimit();
        save.accept(counted + open + 1);
        open++;
    }

    private synchronized void closeChallenge(boolean answered) {
        open--;
        notifyAll();
        if (answered) {
            save.accept(counted + open);
        } else {
            counted = counted + 1;
        }
    }

    private synchronized boolean await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        try {
            while (!condition.getAsBoolean()) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return true;
        } catch (InterruptedException e) {
            throw PeerException.interrupted(e);
        }
    }
}
