package io.garblekit.memory;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Keeps zeroed chunks of off-heap memory for reuse. Thread-safe; the memory goes when the pool is collected. */
public final class BufferPool {
    private static final int SIZES_PER_DOUBLING = 4;

    private final Map<Integer, Deque<Buffer>> free = new HashMap<>();

    public Arena arena() {
        return new Arena(this);
    }

    /** A zeroed chunk of at least this size; exactly this size if it is a power of two. */
    public Buffer acquire(int size) {
        int step = Math.max(1, Integer.highestOneBit(size) / SIZES_PER_DOUBLING);
        int rounded = Math.addExact(size, step - 1) / step * step;
        Buffer chunk;
        synchronized (free) {
            chunk = chunksOf(rounded).pollLast();
        }
        return chunk != null ? chunk : Buffer.allocate(rounded);
    }

    /** Takes back an acquired chunk, wiping the first {@code used} bytes; the rest must be untouched. */
    public void release(Buffer chunk, int used) {
        chunk.slice(0, used).wipe();
        synchronized (free) {
            chunksOf(chunk.size()).addLast(chunk);
        }
    }

    private Deque<Buffer> chunksOf(int size) {
        return free.computeIfAbsent(size, unused -> new ArrayDeque<>());
    }
}
