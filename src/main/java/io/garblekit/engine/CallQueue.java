package io.garblekit.engine;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A connection's asynchronous calls, one at a time and in order. If one were left out, this party's next inputs would meet
 * the peer's inputs of another call. So any failure or cancellation ends the connection.
 */
final class CallQueue {
    private final Executor executor;
    private final Runnable endConnection;

    // The monitor guards these. The first call is running, or about to.
    private final Deque<AsyncCall<?>> calls = new ArrayDeque<>();
    private @Nullable Thread running;

    CallQueue(Executor executor, Runnable endConnection) {
        this.executor = executor;
        this.endConnection = endConnection;
    }

    <T extends @Nullable Object> CompletableFuture<T> submit(Supplier<T> work) {
        AsyncCall<T> call = new AsyncCall<>(work, unwanted -> endConnection.run());
        boolean first;
        synchronized (this) {
            first = calls.isEmpty();
            calls.add(call);
        }
        if (first) {
            dispatch();
        }
        return call.future();
    }

    synchronized void requireNoneWaiting() {
        if (!calls.isEmpty() && !Thread.currentThread().equals(running)) {
            throw new IllegalStateException("a blocking call cannot overtake asynchronous ones; wait for them first");
        }
    }

    private void dispatch() {
        try {
            executor.execute(this::runFirst);
        } catch (RuntimeException | Error e) {
            endConnection.run();
            takeAll().forEach(call -> call.future().completeExceptionally(e));
        }
    }

    private void runFirst() {
        AsyncCall<?> call;
        synchronized (this) {
            call = calls.getFirst();
            running = Thread.currentThread();
        }
        call.run(succeeded -> {
            if (!succeeded || call.future().isDone()) {
                endConnection.run();
            }
            if (advance()) {
                dispatch();
            }
        });
    }

    /** Returns whether another call waits. */
    private synchronized boolean advance() {
        running = null;
        calls.removeFirst();
        return !calls.isEmpty();
    }

    private synchronized List<AsyncCall<?>> takeAll() {
        List<AsyncCall<?>> all = List.copyOf(calls);
        running = null;
        calls.clear();
        return all;
    }
}
