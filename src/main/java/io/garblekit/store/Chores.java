package io.garblekit.store;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** A store's background work: reserving, reading ahead and giving back room. Any of it may be left undone. */
final class Chores implements Executor {
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "garblekit-store");
        thread.setDaemon(true);
        return thread;
    });

    @Override
    public void execute(Runnable chore) {
        try {
            threads.execute(chore);
        } catch (RejectedExecutionException afterTheEnd) {
            // The next opening removes what is spent.
        }
    }

    void executeAfter(Duration delay, Runnable chore) {
        CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, this)
                .execute(chore);
    }

    /** Nothing may touch the files once the lock is gone, so an interruption does not end the wait. */
    void finish() {
        threads.shutdown();
        boolean interrupted = false;
        while (!threads.isTerminated()) {
            try {
                threads.awaitTermination(1, TimeUnit.MINUTES);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
