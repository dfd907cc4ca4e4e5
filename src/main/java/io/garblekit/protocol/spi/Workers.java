package io.garblekit.protocol.spi;

import io.garblekit.channel.Channel;
import io.garblekit.concurrent.OwnThreads;
import io.garblekit.kernel.GateKernel;
import io.garblekit.protocol.Progress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Runs numbered tasks on a party's threads. Task i always has the same substream, and tasks start in order, so the
 * parties agree on the wire and cannot deadlock, whatever their numbers of threads.
 */
public final class Workers implements AutoCloseable {
    public static final int MAX_THREADS = 32;

    /** The substreams from this one on are not the tasks'. */
    public static final int FIRST_FREE_SUBSTREAM = 1 + MAX_THREADS;

    /** A task may use its own substream only. */
    @FunctionalInterface
    public interface Task {
        void run(int index, Channel substream);
    }

    private final Channel channel;
    private final int threads;
    private final Progress progress;
    private final OwnThreads ownThreads = new OwnThreads("worker");
    private final ExecutorService own = Executors.newCachedThreadPool(ownThreads);
    private final Executor helpers;
    private final AtomicInteger sharedRounds = new AtomicInteger();

    /** The calling thread works too, so an executor that is busy, or refuses, only costs time. */
    public Workers(Channel channel, int threads, Progress progress, Optional<Executor> borrowed) {
        this.channel = channel;
        this.threads = threads;
        this.progress = progress;
        this.helpers = borrowed.orElse(own);
    }

    /** Returns one thread for each processor. */
    public static int defaultThreads() {
        return Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());
    }

    /** Returns how many groups of {@link GateKernel#LANES}, which one kernel call garbles together, so many items make. */
    public static int laneGroups(int items) {
        return (items + GateKernel.LANES - 1) / GateKernel.LANES;
    }

    /** Returns the items of one such group. */
    public static <T> List<T> laneGroup(List<T> items, int task) {
        return items.subList(task * GateKernel.LANES, Math.min(items.size(), (task + 1) * GateKernel.LANES));
    }

    /** Returns a task's own substream of any connection, for a party with several peers. */
    public static Channel substreamOf(Channel connection, int task) {
        return connection.substream(1 + task % MAX_THREADS);
    }

    /** Runs the tasks as {@link #forEach(int, Task)} does, and reports the progress under this name. */
    public void forEach(String stage, int count, Task task) {
        forEach(count, reporting(stage, count, task));
    }

    /** Runs and reports tasks that only receive. Their failure leaves this connection alone, since another may be the cause. */
    public void forEachReceiving(String stage, int count, Task task) {
        forEachReceiving(count, reporting(stage, count, task));
    }

    /** Returns when every task has ended. The first failure stops the others, and is thrown once they have stopped. */
    public void forEach(int count, Task task) {
        runTasks(count, index -> {
            Channel substream = substreamOf(index);
            substream.coalesce(() -> task.run(index, substream));
        });
    }

    /** Runs one task's computation in parts. They are spread over the threads if no other tasks are using those. */
    public void inParts(int count, IntConsumer part) {
        run(count, sharedRounds.get() == 0 ? threads : 1, helpers, part);
    }

    public int threads() {
        return threads;
    }

    /** Reports the progress of work that is more than one round of tasks. */
    public void report(String stage, long done, long total) {
        progress.update(stage, done, total);
    }

    @Override
    public void close() {
        own.shutdown();
        ownThreads.awaitEnd();
    }

    /** Runs tasks that only receive, while others may be sending on the same substreams. */
    public void forEachReceiving(int count, Task task) {
        runTasks(count, index -> task.run(index, substreamOf(index)));
    }

    /** Neither may wait for the other, so the second thread is never a borrowed one. Fails as {@link #forEach(int, Task)} does. */
    public void together(Runnable first, Runnable second) {
        run(2, 2, own, index -> (index == 0 ? first : second).run());
    }

    private Task reporting(String stage, int count, Task task) {
        AtomicInteger done = new AtomicInteger();
        return (index, substream) -> {
            task.run(index, substream);
            progress.update(stage, done.incrementAndGet(), count);
        };
    }

    private Channel substreamOf(int task) {
        return substreamOf(channel, task);
    }

    private void runTasks(int count, IntConsumer task) {
        int shared = count > 1 ? 1 : 0;
        sharedRounds.addAndGet(shared);
        try {
            run(count, threads, helpers, task);
        } finally {
            sharedRounds.addAndGet(-shared);
        }
    }

    private static void run(int count, int most, Executor helpers, IntConsumer task) {
        int threads = Math.min(most, count);
        if (threads <= 1) {
            IntStream.range(0, count).forEach(task);
            return;
        }
        TaskGroup round = new TaskGroup(count, task);
        try {
            for (int helper = 1; helper < threads; helper++) {
                helpers.execute(round::work);
            }
        } catch (RejectedExecutionException busy) {
            // Fewer threads do the same tasks.
        } catch (RuntimeException | Error e) {
            round.fail(e);
        }
        round.work();
        round.await();
    }
}
