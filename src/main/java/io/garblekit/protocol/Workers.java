package io.garblekit.protocol;

import io.garblekit.channel.Channel;
import io.garblekit.kernel.Kernel;
import io.garblekit.security.CheatingException;
import io.garblekit.security.PeerException;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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
    private final ExecutorService executor;

    public Workers(Channel channel, int threads, Progress progress) {
        this.channel = channel;
        this.threads = threads;
        this.progress = progress;
        this.executor = Executors.newCachedThreadPool(work -> {
            Thread thread = new Thread(work, "garblekit-worker");
            thread.setDaemon(true);
            return thread;
        });
    }

    /** One for each processor. */
    public static int defaultThreads() {
        return Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());
    }

    /** Tasks that each take a full set of vector lanes out of so many items. */
    public static int laneTasks(int items) {
        return (items + Kernel.LANES - 1) / Kernel.LANES;
    }

    /** The items of one such task. */
    public static <T> List<T> laneItems(List<T> items, int task) {
        return items.subList(task * Kernel.LANES, Math.min(items.size(), (task + 1) * Kernel.LANES));
    }

    /** A task's own substream of any connection, for a party with several peers. */
    public static Channel substreamOf(Channel connection, int task) {
        return connection.substream(1 + task % MAX_THREADS);
    }

    /** As {@link #forEach(int, Task)}, and reports the progress under this name. */
    public void forEach(String stage, int count, Task task) {
        forEach(count, reporting(stage, count, task));
    }

    /** The same for tasks that only receive. Their failure leaves this connection alone, since another may be the cause. */
    public void forEachReceiving(String stage, int count, Task task) {
        forEachReceiving(count, reporting(stage, count, task));
    }

    /** Returns when every task has ended. The first failure stops the others, and is thrown once they have stopped. */
    public void forEach(int count, Task task) {
        run(count, threads, index -> {
            Channel substream = substreamOf(index);
            substream.coalesce(() -> task.run(index, substream));
        });
    }

    public int threads() {
        return threads;
    }

    /** For work that is more than one round of tasks. */
    public void report(String stage, long done, long total) {
        progress.update(stage, done, total);
    }

    @Override
    public void close() {
        executor.shutdown();
    }

    /** For tasks that only receive, while others may be sending on the same substreams. */
    void forEachReceiving(int count, Task task) {
        run(count, threads, index -> task.run(index, substreamOf(index)));
    }

    /** Gives each its own thread, and fails as {@link #forEach(int, Task)} does. */
    void together(Runnable first, Runnable second) {
        run(2, 2, index -> (index == 0 ? first : second).run());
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

    private void run(int count, int most, IntConsumer task) {
        int helpers = Math.min(most, count);
        if (helpers <= 1) {
            IntStream.range(0, count).forEach(task);
            return;
        }
        Round round = new Round(count, helpers, task);
        for (int i = 0; i < helpers; i++) {
            executor.execute(round::work);
        }
        round.await();
    }

    private static final class Round {
        private static final int NO_TASK = -1;

        private final int count;
        private final IntConsumer task;
        private final Set<Thread> running = new HashSet<>();
        private final BitSet busySubstreams = new BitSet();
        private int helpersLeft;
        private int next;
        private @Nullable Throwable failure;

        Round(int count, int helpers, IntConsumer task) {
            this.count = count;
            this.helpersLeft = helpers;
            this.task = task;
        }

        void work() {
            try {
                for (int index = claimAfter(NO_TASK); index != NO_TASK; index = claimAfter(index)) {
                    task.accept(index);
                }
            } catch (InterruptedException e) {
                fail(PeerException.interrupted(e));
            } catch (RuntimeException | Error e) {
                fail(e);
            } finally {
                leave();
            }
        }

        private synchronized int claimAfter(int finished) throws InterruptedException {
            if (finished == NO_TASK) {
                running.add(Thread.currentThread());
            } else {
                busySubstreams.clear(finished % MAX_THREADS);
                if ((next - finished) % MAX_THREADS == 0) {
                    notifyAll();
                }
            }
            while (failure == null && next < count && busySubstreams.get(next % MAX_THREADS)) {
                wait();
            }
            if (failure != null || next == count) {
                return NO_TASK;
            }
            busySubstreams.set(next % MAX_THREADS);
            return next++;
        }

        private synchronized void fail(Throwable cause) {
            if (failure == null || weightOf(cause) > weightOf(failure)) {
                failure = cause;
            }
            running.forEach(Thread::interrupt);
        }

        /** A failing task ends what the others use, and they may report that first. Cheating must never go unheard. */
        private static int weightOf(Throwable failure) {
            if (failure instanceof CheatingException) {
                return 2;
            }
            return failure instanceof PeerException ? 0 : 1;
        }

        private synchronized void leave() {
            running.remove(Thread.currentThread());
            helpersLeft--;
            notifyAll();
        }

        synchronized void await() {
            InterruptedException interruption = null;
            while (helpersLeft > 0) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    interruption = e;
                    fail(new PeerException("interrupted", e));
                }
            }
            if (interruption != null) {
                Thread.currentThread().interrupt();
            }
            if (failure instanceof Error error) {
                throw error;
            }
            if (failure != null) {
                throw (RuntimeException) failure;
            }
        }
    }
}
