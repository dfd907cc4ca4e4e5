package io.garblekit.concurrent;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;

/** Makes daemon threads, and waits for their end. An executor counts as terminated while its last threads still live. */
public final class OwnThreads implements ThreadFactory {
    private final String name;
    private final BiFunction<Runnable, String, Thread> kind;
    private final Set<Thread> made = ConcurrentHashMap.newKeySet();

    public OwnThreads(String job) {
        this(job, Thread::new);
    }

    /** {@code kind} makes a thread from its work and its name. */
    public OwnThreads(String job, BiFunction<Runnable, String, Thread> kind) {
        this.name = "garblekit-" + job;
        this.kind = kind;
    }

    @Override
    public Thread newThread(Runnable work) {
        Thread thread = kind.apply(work, name);
        thread.setDaemon(true);
        made.removeIf(old -> old.getState() == Thread.State.TERMINATED);
        made.add(thread);
        return thread;
    }

    public Thread start(Runnable work) {
        Thread thread = newThread(work);
        thread.start();
        return thread;
    }

    /** It has threads only while it has work, and rejects what would wait beyond the limit. */
    public ExecutorService boundedPool(int threads, int waiting) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(threads, threads, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(waiting), this);
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Interrupts a pool of these threads, and waits at most so long. An interruption is kept for later. */
    public void stop(ExecutorService pool, Duration limit) {
        pool.shutdownNow();
        awaitEnd(limit);
    }

    /** Waits at most so long, since a thread may be stuck in an application's code. An interruption is kept for later. */
    public void awaitEnd(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        made.stream()
                .filter(thread -> !thread.equals(Thread.currentThread()))
                .forEach(thread -> Threads.awaitEnd(thread, Duration.ofNanos(deadline - System.nanoTime())));
    }

    /** Waits for all but the calling thread. An interruption is kept for later. */
    public void awaitEnd() {
        boolean interrupted = false;
        for (Thread thread : made) {
            while (thread.isAlive() && !thread.equals(Thread.currentThread())) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
