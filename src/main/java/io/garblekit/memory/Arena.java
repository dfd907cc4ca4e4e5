package io.garblekit.memory;

import io.garblekit.annotation.Internal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Lends zeroed buffers until it is closed, and then wipes them. Use it on one thread at a time. */
public final class Arena implements AutoCloseable {
    private static final int CHUNK = 64 * 1024;

    private final BufferPool pool;
    private final Deque<Chunk> chunks = new ArrayDeque<>();
    private final List<Buffer> publicChunks = new ArrayList<>();
    private final List<Buffer> dirtyChunks = new ArrayList<>();

    Arena(BufferPool pool) {
        this.pool = pool;
    }

    public Buffer take(int size) {
        Chunk chunk = chunks.peekLast();
        if (chunk == null || size > chunk.memory.size() - chunk.used) {
            chunk = new Chunk(pool.acquire(Math.max(size, CHUNK)));
            if (size < CHUNK) {
                chunks.addLast(chunk);
            } else {
                chunks.addFirst(chunk);
            }
        }
        Buffer taken = chunk.memory.slice(chunk.used, size);
        chunk.used = Math.min(chunk.memory.size(), (chunk.used + size + Buffer.ALIGNMENT - 1) & -Buffer.ALIGNMENT);
        return taken;
    }

    /** For large amounts of what is no secret, such as garbled tables. It need not start zeroed, and is not wiped. */
    public Buffer takePublic(int size) {
        if (size < CHUNK) {
            return take(size);
        }
        Buffer chunk = pool.acquirePublic(size);
        publicChunks.add(chunk);
        return chunk.slice(0, size);
    }

    /**
     * For large secrets that the caller overwrites whole. The memory may hold earlier such secrets, and is wiped only when
     * the caller ends its work with {@link BufferPool#wipeDirty}, since wiping after each use costs as much as filling.
     */
    @Internal
    public Buffer takeDirty(int size) {
        if (size < CHUNK / 2) {
            return take(size);
        }
        Buffer chunk = pool.acquireDirty(size);
        dirtyChunks.add(chunk);
        return chunk.slice(0, size);
    }

    public Buffer take(int items, int itemSize) {
        return take(Math.multiplyExact(items, itemSize));
    }

    public Buffer blocks(int count) {
        return take(count, Buffer.BLOCK);
    }

    public Buffer copyOf(Buffer source) {
        return take(source.size()).copyFrom(source);
    }

    public Buffer copyOf(byte[] bytes) {
        return take(bytes.length).put(0, bytes);
    }

    /** Returns the number's four bytes, as {@link Buffer#getInt} reads them. */
    public Buffer copyOf(int number) {
        Buffer bytes = take(Integer.BYTES);
        bytes.putInt(0, number);
        return bytes;
    }

    /** Returns the fields, end to end. */
    public Buffer concat(Buffer... fields) {
        Buffer whole = take(Arrays.stream(fields).mapToInt(Buffer::size).sum());
        Cursor parts = whole.cursor();
        Arrays.stream(fields).forEach(field -> parts.next(field.size()).copyFrom(field));
        return whole;
    }

    /** The bits, packed as {@link Bits#writeTo} does. */
    public Buffer copyOf(Bits bits) {
        return bits.writeTo(take(Bits.bytesFor(bits.length())));
    }

    @Override
    public void close() {
        for (Chunk chunk : chunks) {
            pool.release(chunk.memory, chunk.used);
        }
        chunks.clear();
        publicChunks.forEach(pool::releasePublic);
        publicChunks.clear();
        dirtyChunks.forEach(pool::releaseDirty);
        dirtyChunks.clear();
    }

    private static final class Chunk {
        final Buffer memory;
        int used;

        Chunk(Buffer memory) {
            this.memory = memory;
        }
    }
}
