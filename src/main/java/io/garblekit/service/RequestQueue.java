package io.garblekit.service;

import io.garblekit.Outputs;
import io.garblekit.Values;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a pool's threads share: the requests that wait, and the count of executions that all parties have stored. */
final class RequestQueue {
    /** {@code repeats} counts the connections that ended before they began it. */
    record Entry(Values inputs, CompletableFuture<Outputs> result, long since, int repeats) {
        Entry repeated() {
            return new Entry(inputs, result, since, repeats + 1);
        }
    }

    /** Idle connections are tried so often, which finds a dead server early and keeps a live one from timing out. */
    static final Duration PING_INTERVAL = Duration.ofMillis(500);

    private static final int MOST_AT_ONCE = 64;

    private final PoolSizes sizes;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition computable = lock.newCondition();
    private final Condition belowLowMark = lock.newCondition();

    // The lock guards these.
    private final Deque<Entry> entries = new ArrayDeque<>();
    private int ready;
    private boolean filling;
    private @Nullable RuntimeException refusal;

    RequestQueue(PoolSizes sizes) {
        this.sizes = sizes;
    }

    void add(Entry entry) {
        Optional<RuntimeException> refused = locked(() -> {
            if (entries.size() >= sizes.waiting()) {
                entries.removeIf(waiting -> waiting.result().isDone());
            }
            if (refusal != null) {
                return Optional.of(refusal);
            } else if (entries.size() >= sizes.waiting()) {
                return Optional.of(new RejectedExecutionException(sizes.waiting() + " requests are waiting already"));
            }
            entries.add(entry);
            computable.signal();
            return Optional.empty();
        });
        refused.ifPresent(entry.result()::completeExceptionally);
    }

    /** Puts back, as the next in turn, requests that were taken and not begun. */
    void putBack(List<Entry> taken) {
        locked(() -> {
            for (int index = taken.size() - 1; index >= 0; index--) {
                entries.addFirst(taken.get(index).repeated());
            }
            return taken;
        });
    }

    /** Returns as many as can run together now, or none if that did not change in time. Those that were given up cost nothing. */
    List<Entry> take() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            for (long left = PING_INTERVAL.toNanos(); left > 0 && !canCompute() && refusal == null; ) {
                left = computable.awaitNanos(left);
            }
            List<Entry> taken = new ArrayList<>();
            while (canCompute() && taken.size() < MOST_AT_ONCE) {
                Entry entry = entries.remove();
                if (!entry.result().isDone()) {
                    taken.add(entry);
                    ready -= ready == Integer.MAX_VALUE ? 0 : 1;
                }
            }
            if (ready < sizes.low() && !filling) {
                belowLowMark.signal();
            }
            return taken;
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether a batch is wanted. */
    boolean awaitNeed() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            filling = wantsBatch();
            for (long left = PING_INTERVAL.toNanos(); left > 0 && !wantsBatch() && refusal == null; ) {
                left = belowLowMark.awaitNanos(left);
            }
            filling = wantsBatch();
            return filling && refusal == null;
        } finally {
            lock.unlock();
        }
    }

    /** {@link Integer#MAX_VALUE} stands for a protocol that needs no preprocessing. */
    void changeReady(IntUnaryOperator change) {
        locked(() -> {
            ready = change.applyAsInt(ready);
            computable.signal();
            return ready;
        });
    }

    /** Later requests fail with the first such reason. Those that wait may still run. */
    void refuseMore(RuntimeException reason) {
        locked(() -> {
            refusal = Objects.requireNonNullElse(refusal, reason);
            computable.signal();
            belowLowMark.signal();
            return reason;
        });
    }

    void failAll(RuntimeException reason) {
        refuseMore(reason);
        locked(() -> {
                    List<Entry> all = List.copyOf(entries);
                    entries.clear();
                    return all;
                })
                .forEach(entry -> entry.result().completeExceptionally(reason));
    }

    boolean isEnding() {
        return locked(() -> refusal != null);
    }

    int ready() {
        return locked(() -> ready);
    }

    int waiting() {
        return locked(entries::size);
    }

    Duration longestWait() {
        return locked(() -> {
            while (!entries.isEmpty() && entries.element().result().isDone()) {
                entries.remove();
            }
            return Duration.ofNanos(
                    entries.isEmpty()
                            ? 0
                            : System.nanoTime() - entries.element().since());
        });
    }

    private boolean canCompute() {
        return ready > 0 && !entries.isEmpty();
    }

    private boolean wantsBatch() {
        return ready < sizes.low() || (filling && ready <= sizes.high() - sizes.batch());
    }

    private <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
