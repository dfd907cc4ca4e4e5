package io.garblekit.channel;

import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Received bytes that wait to be read, in pooled pages that are wiped once read. It has a lock of its own, so that copying
 * holds up no other substream.
 */
final class ByteQueue {
    private static final int PAGE = 64 * 1024;

    private final BufferPool pool;
    private final Deque<Buffer> pages = new ArrayDeque<>();
    private int readAt;
    private int writeAt = PAGE;
    private volatile int size;
    private boolean closed;

    ByteQueue(BufferPool pool) {
        this.pool = pool;
    }

    int size() {
        return size;
    }

    synchronized void add(ByteBuffer bytes) {
        for (int from = bytes.position(); from < bytes.limit() && !closed; ) {
            if (writeAt == PAGE) {
                pages.addLast(pool.acquire(PAGE));
                writeAt = 0;
            }
            int length = Math.min(PAGE - writeAt, bytes.limit() - from);
            pages.getLast().nio().put(writeAt, bytes, from, length);
            writeAt += length;
            from += length;
            size = size + length;
        }
    }

    /** Returns false if the queue has been closed meanwhile. */
    synchronized boolean remove(Buffer target, int offset, int count) {
        if (closed) {
            return false;
        }
        size = size - count;
        for (int done = 0; done < count; ) {
            int length = Math.min(PAGE - readAt, count - done);
            target.put(offset + done, pages.getFirst(), readAt, length);
            readAt += length;
            done += length;
            if (readAt == PAGE) {
                pool.release(pages.removeFirst(), PAGE);
                readAt = 0;
            }
        }
        if (size == 0) {
            clear();
        }
        return true;
    }

    /** Wipes what is unread, and drops whatever comes later. */
    synchronized void close() {
        closed = true;
        clear();
    }

    private void clear() {
        while (!pages.isEmpty()) {
            pool.release(pages.removeFirst(), pages.isEmpty() ? writeAt : PAGE);
        }
        readAt = 0;
        writeAt = PAGE;
        size = 0;
    }
}
