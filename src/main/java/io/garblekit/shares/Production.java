package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.memory.Arena;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Makes lots of triples while tasks use the earlier ones, in flat memory. Each round starts some parts of a lot, and about as
 * much work for tasks as those parts supply. Tasks take each of their flights in the order in which they were started.
 */
@Internal
public final class Production implements AutoCloseable {
    /** The most shares that one task should handle, so that they stay in the cache. */
    public static final int TASK_SIZE = 8192;

    /** A round then sends about 4 MB, which keeps a link of 1 Gbit/s busy at a round trip of up to 60 ms. */
    private static final int PARTS_PER_ROUND = 12;

    private static final int LEAKY_PER_ROUND = PARTS_PER_ROUND * Lot.PART;

    /** A task takes at most 11 rounds, so the tasks on a stream have ended when it is next used. */
    private static final int TASK_STREAMS = 11;

    /** A task counts as at least this large, which bounds how many a round has. */
    private static final int LEAST_TASK = 1024;

    /** Returns a task's flights. They may use the buckets once {@link FreshShares#LEAD} flights have passed. */
    @FunctionalInterface
    public interface Task {
        List<Flight> flights(Buckets buckets, Arena arena);
    }

    private final Authenticator party;
    private final LotSizes sizes;
    private final Pipeline pipeline;

    /** The lots that have buckets left, the oldest first. */
    private final Deque<Lot> lots = new ArrayDeque<>();

    private long leakyStarted;
    private long bucketsTaken;
    private int loadOfRound;

    public Production(Authenticator party, LotSizes sizes, Channel channel, StreamRunner threads) {
        this.party = party;
        this.sizes = sizes;
        this.pipeline = new Pipeline(channel, party.toolkit, threads);
    }

    /** Returns about how many rounds pass before the last task starts, if the tasks have this size in all. */
    public static long roundsBeforeLastTask(LotSizes sizes, long size) {
        long forTasks = (size - 1) / loadPerRound(sizes);
        if (sizes.lots() == 0) {
            return forTasks;
        }
        long lastLot = (Math.min(size, sizes.triples()) - 1) / loadPerRound(sizes);
        return Math.max(forTasks, (sizes.leaky() - 1) / LEAKY_PER_ROUND + lastLot) + Lot.ROUNDS - FreshShares.LEAD;
    }

    /** Returns the most leaky triples that are in memory at once. */
    public static long mostLeaky(LotSizes sizes) {
        return Math.min(sizes.leaky(), sizes.leakyPerLot() + (Lot.ROUNDS + 3L) * LEAKY_PER_ROUND);
    }

    /** Returns the size of the tasks that one round starts. Its last task may go beyond that. */
    public static int loadPerRound(LotSizes sizes) {
        return LEAKY_PER_ROUND / sizes.bucket();
    }

    /** Runs rounds until there are room and buckets for a task that handles so many shares, and starts it. */
    public void start(int size, int products, Task task) {
        while (loadOfRound >= loadPerRound(sizes) || bucketsReady() < products) {
            runRound();
        }
        loadOfRound += Math.max(size, LEAST_TASK);
        Buckets buckets = take(products);
        // Tasks that start in one round share a stream. So each numbered flight runs on one thread at a time, in the
        // tasks'
        // order, and what only that flight touches needs no lock.
        pipeline.start(
                PARTS_PER_ROUND + (int) (pipeline.round() % TASK_STREAMS), arena -> task.flights(buckets, arena));
    }

    /** Runs rounds until all tasks have ended. */
    public void finish() {
        while (!pipeline.isIdle()) {
            runRound();
        }
    }

    @Override
    public void close() {
        pipeline.close();
    }

    private void runRound() {
        long aheadLimit = sizes.leakyPerLot() + (long) (Lot.ROUNDS - FreshShares.LEAD + 1) * LEAKY_PER_ROUND;
        long limit = Math.min(sizes.leaky(), bucketsTaken * sizes.bucket() + aheadLimit);
        for (int stream = 0; stream < PARTS_PER_ROUND && leakyStarted < limit; stream++) {
            if (lots.isEmpty() || lots.getLast().hasAllParts()) {
                lots.add(new Lot(party, sizes, pipeline));
            }
            leakyStarted += lots.getLast().startPart(stream);
        }
        if (pipeline.isIdle()) {
            throw new IllegalStateException("the tasks need more triples than the lots have");
        }
        pipeline.runRound();
        loadOfRound = 0;
    }

    private long bucketsReady() {
        long ready = lots.stream()
                .filter(lot -> lot.readyIn() <= pipeline.round() + FreshShares.LEAD)
                .count();
        return ready * sizes.triples() - bucketsTaken % sizes.triples();
    }

    private Buckets take(int count) {
        Buckets buckets = new Buckets(sizes.bucket());
        for (int left = count; left > 0; ) {
            int first = (int) (bucketsTaken % sizes.triples());
            int some = Math.min(left, sizes.triples() - first);
            buckets.add(first + some == sizes.triples() ? lots.removeFirst() : lots.getFirst(), first, some);
            bucketsTaken += some;
            left -= some;
        }
        return buckets;
    }
}
