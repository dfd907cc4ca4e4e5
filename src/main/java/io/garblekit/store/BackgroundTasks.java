package io.garblekit.store;

import io.garblekit.concurrent.OwnThreads;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A store's background work: reserving, reading ahead and giving back room. Any of it may be left undone. */
final class BackgroundTasks implements Executor {
    private final OwnThreads threads = new OwnThreads("store");
    private final ExecutorService workers = Executors.newCachedThreadPool(threads);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(threads);

    @Override
    public void execute(Runnable task) {
        unlessFinished(() -> workers.execute(task));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The timer only hands the task on, which cannot fail.
    void executeAfter(Duration delay, Runnable task) {
        unlessFinished(() -> timer.schedule(() -> execute(task), delay.toNanos(), TimeUnit.NANOSECONDS));
    }

    /** Nothing may touch the files once the lock is gone, so an interruption does not end the wait. */
    void finish() {
        timer.shutdownNow();
        workers.shutdown();
        // A task may have been starting another thread.
        do {
            threads.awaitEnd();
        } while (!workers.isTerminated());
    }

    private static void unlessFinished(Runnable submission) {
        try {
            submission.run();
        } catch (RejectedExecutionException afterTheEnd) {
            // The next opening removes what is spent.
        }
    }
}
