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
final class Backlog {
    /** {@code repeats} counts the connections that ended before they began it. */
    record Order(Values inputs, CompletableFuture<Outputs> result, long since, int repeats) {
        Order repeated() {
            return new Order(inputs, result, since, repeats + 1);
        }
    }

    private static final int MOST_AT_ONCE = 64;

    private final PoolSizes sizes;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition computable = lock.newCondition();
    private final Condition belowLowMark = lock.newCondition();

    // Guarded by the lock.
    private final Deque<Order> orders = new ArrayDeque<>();
    private int ready;
    private boolean filling;
    private @Nullable RuntimeException refusal;

    Backlog(PoolSizes sizes) {
        this.sizes = sizes;
    }

    void add(Order order) {
        Optional<RuntimeException> refused = locked(() -> {
            if (orders.size() >= sizes.waiting()) {
                orders.removeIf(waiting -> waiting.result().isDone());
            }
            if (refusal != null) {
                return Optional.of(refusal);
            } else if (orders.size() >= sizes.waiting()) {
                return Optional.of(new RejectedExecutionException(sizes.waiting() + " requests are waiting already"));
            }
            orders.add(order);
            computable.signal();
            return Optional.empty();
        });
        refused.ifPresent(order.result()::completeExceptionally);
    }

    /** Puts back, as the next in turn, orders that were taken and not begun. */
    void putBack(List<Order> taken) {
        locked(() -> {
            for (int index = taken.size() - 1; index >= 0; index--) {
                orders.addFirst(taken.get(index).repeated());
            }
            return taken;
        });
    }

    /** As many as can run together now; none if that did not change in time. Those that were given up cost nothing. */
    List<Order> take(Duration patience) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            for (long left = patience.toNanos(); left > 0 && !canCompute() && refusal == null; ) {
                left = computable.awaitNanos(left);
            }
            List<Order> taken = new ArrayList<>();
            while (canCompute() && taken.size() < MOST_AT_ONCE) {
                Order order = orders.remove();
                if (!order.result().isDone()) {
                    taken.add(order);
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
    boolean awaitNeed(Duration patience) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            filling = wantsBatch();
            for (long left = patience.toNanos(); left > 0 && !wantsBatch() && refusal == null; ) {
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
                    List<Order> all = List.copyOf(orders);
                    orders.clear();
                    return all;
                })
                .forEach(order -> order.result().completeExceptionally(reason));
    }

    boolean isEnding() {
        return locked(() -> refusal != null);
    }

    int ready() {
        return locked(() -> ready);
    }

    int waiting() {
        return locked(orders::size);
    }

    Duration longestWait() {
        return locked(() -> {
            while (!orders.isEmpty() && orders.element().result().isDone()) {
                orders.remove();
            }
            return Duration.ofNanos(
                    orders.isEmpty() ? 0 : System.nanoTime() - orders.element().since());
        });
    }

    private boolean canCompute() {
        return ready > 0 && !orders.isEmpty();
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
