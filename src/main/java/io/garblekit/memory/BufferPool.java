package io.garblekit.memory;

import io.garblekit.annotation.Internal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Keeps zeroed chunks of off-heap memory for reuse. It is thread-safe. */
@Internal
public final class BufferPool implements MemoryHolder {
    private static final int SIZES_PER_DOUBLING = 4;

    private final Map<Integer, Deque<Buffer>> zeroed = new HashMap<>();
    private final Map<Integer, Deque<Buffer>> unwiped = new HashMap<>();
    private final Map<Integer, Deque<Buffer>> dirty = new HashMap<>();
    private final AtomicLong inUse = new AtomicLong();
    private final AtomicLong unused = new AtomicLong();
    private final LongAdder lent = new LongAdder();
    private volatile boolean retired;

    public Arena arena() {
        return new Arena(this);
    }

    /** Returns a zeroed chunk of at least this size; exactly this size if it is a power of two. */
    public Buffer acquire(int size) {
        return acquireFrom(zeroed, size);
    }

    /** Takes back an acquired chunk, wiping the first {@code used} bytes; the rest must be untouched. */
    public void release(Buffer chunk, int used) {
        chunk.slice(0, used).wipe();
        releaseTo(zeroed, chunk);
    }

    /** Wipes the chunks that {@link Arena#takeDirty} has lent and that have come back. Until then they count as lent. */
    public void wipeDirty() {
        List<Buffer> chunks = new ArrayList<>();
        synchronized (dirty) {
            dirty.values().forEach(chunks::addAll);
            dirty.clear();
        }
        for (Buffer chunk : chunks) {
            unused.addAndGet(-chunk.size());
            inUse.addAndGet(chunk.size());
            release(chunk, chunk.size());
        }
    }

    /** Leaves its chunks, and all that come back later, to the garbage collector. */
    public void retire() {
        retired = true;
        dropUnused();
    }

    @Override
    public long bytesHeld() {
        return inUse.get() + unused.get();
    }

    @Override
    public long bytesInUse() {
        return inUse.get();
    }

    @Override
    public long buffersLent() {
        return lent.sum();
    }

    @Override
    public void dropUnused() {
        wipeDirty();
        for (Map<Integer, Deque<Buffer>> free : List.of(zeroed, unwiped)) {
            synchronized (free) {
                free.forEach((size, chunks) -> unused.addAndGet(-(long) size * chunks.size()));
                free.clear();
            }
        }
    }

    /** Public chunks are never wiped, so they never mix with the zeroed ones. */
    Buffer acquirePublic(int size) {
        return acquireFrom(unwiped, size);
    }

    void releasePublic(Buffer chunk) {
        releaseTo(unwiped, chunk);
    }

    Buffer acquireDirty(int size) {
        Buffer chunk;
        synchronized (dirty) {
            chunk = chunksOf(dirty, rounded(size)).pollLast();
        }
        if (chunk == null) {
            return acquire(size);
        }
        unused.addAndGet(-chunk.size());
        inUse.addAndGet(chunk.size());
        return chunk;
    }

    void releaseDirty(Buffer chunk) {
        inUse.addAndGet(-chunk.size());
        unused.addAndGet(chunk.size());
        synchronized (dirty) {
            chunksOf(dirty, chunk.size()).addLast(chunk);
        }
    }

    private static int rounded(int size) {
        int step = Math.max(1, Integer.highestOneBit(size) / SIZES_PER_DOUBLING);
        return Math.addExact(size, step - 1) / step * step;
    }

    private Buffer acquireFrom(Map<Integer, Deque<Buffer>> free, int size) {
        int rounded = rounded(size);
        Buffer chunk;
        synchronized (free) {
            chunk = chunksOf(free, rounded).pollLast();
        }
        if (chunk == null) {
            chunk = allocate(rounded);
        } else {
            unused.addAndGet(-rounded);
        }
        inUse.addAndGet(rounded);
        lent.increment();
        return chunk;
    }

    /** A reservation counts the unused chunks as room, though they may be of other sizes. */
    private Buffer allocate(int size) {
        try {
            return Buffer.allocate(size);
        } catch (OutOfMemoryError full) {
            dropUnused();
            return Buffer.allocate(size);
        }
    }

    private void releaseTo(Map<Integer, Deque<Buffer>> free, Buffer chunk) {
        lent.decrement();
        inUse.addAndGet(-chunk.size());
        synchronized (free) {
            if (!retired) {
                chunksOf(free, chunk.size()).addLast(chunk);
                unused.addAndGet(chunk.size());
            }
        }
    }

    private static Deque<Buffer> chunksOf(Map<Integer, Deque<Buffer>> free, int size) {
        return free.computeIfAbsent(size, unused -> new ArrayDeque<>());
    }
}
