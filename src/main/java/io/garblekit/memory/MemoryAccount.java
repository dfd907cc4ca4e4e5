package io.garblekit.memory;

import io.garblekit.annotation.Internal;
import io.garblekit.concurrent.Waiting;
import io.garblekit.security.PeerException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Reserves the memory of one connection's calls, so that calls which each fit do not run out together. It is thread-safe. */
@Internal
public final class MemoryAccount implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final MemoryBudget.Share offHeap;
    private final MemoryBudget.Share heap;
    private final Duration patience;
    private final BooleanSupplier hasEnded;

    /** A reservation waits for other connections for at most {@code patience}, or until this one {@code hasEnded}. */
    public MemoryAccount(Duration patience, BooleanSupplier hasEnded) {
        this(MemoryBudget.OFF_HEAP, MemoryBudget.HEAP, patience, hasEnded);
    }

    MemoryAccount(MemoryBudget offHeap, MemoryBudget heap, Duration patience, BooleanSupplier hasEnded) {
        this.offHeap = offHeap.newShare();
        this.heap = heap.newShare();
        this.patience = patience;
        this.hasEnded = hasEnded;
    }

    /** Returns an account that never waits, for a protocol that is driven alone. */
    public static MemoryAccount withoutWaiting() {
        return new MemoryAccount(Duration.ZERO, () -> false);
    }

    public void add(MemoryHolder holder) {
        offHeap.add(holder);
    }

    /** Accounts with equal keys are the parties of one computation, and never wait for each other. */
    public void belongTo(Object key) {
        shares().forEach(share -> share.belongTo(key));
    }

    /** Reserves so many bytes beyond those in use until {@link #release}. It waits for room, and refuses what cannot fit. */
    public void reserve(long offHeapBytes, long heapBytes) {
        long deadline = System.nanoTime() + patience.toNanos();
        heap.reserve(heapBytes, () -> pauseUntil(deadline));
        offHeap.reserve(offHeapBytes, () -> pauseUntil(deadline));
    }

    public void release() {
        shares().forEach(MemoryBudget.Share::release);
    }

    /** Returns the buffers that the connection is using. Any that are left after its end were never wiped. */
    public long buffersLent() {
        return offHeap.sum(MemoryHolder::buffersLent);
    }

    @Override
    public void close() {
        shares().forEach(MemoryBudget.Share::close);
    }

    private List<MemoryBudget.Share> shares() {
        return List.of(offHeap, heap);
    }

    private boolean pauseUntil(long deadline) {
        if (hasEnded.getAsBoolean()) {
            throw new PeerException("the connection was closed while it waited for memory");
        }
        if (deadline - System.nanoTime() <= 0) {
            return false;
        }
        Waiting.run(() -> Thread.sleep(PAUSE.toMillis()));
        return true;
    }
}
