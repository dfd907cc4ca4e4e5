package io.garblekit.channel;

import io.garblekit.memory.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** Received bytes that wait to be read. It has a lock of its own, so that copying holds up no other substream. */
final class ByteQueue {
    private static final int PAGE = Pages.BYTES;

    private final Pages supply;
    private final Deque<Pages.Page> pages = new ArrayDeque<>();
    private int readAt;
    private int writeAt = PAGE;
    private volatile int size;
    private boolean closed;

    ByteQueue(Pages supply) {
        this.supply = supply;
    }

    int size() {
        return size;
    }

    synchronized void add(ByteBuffer bytes) {
        for (int from = bytes.position(); from < bytes.limit() && !closed; ) {
            if (writeAt == PAGE) {
                pages.addLast(supply.take());
                writeAt = 0;
            }
            int length = Math.min(PAGE - writeAt, bytes.limit() - from);
            pages.getLast().bytes.nio().put(writeAt, bytes, from, length);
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
            target.put(offset + done, pages.getFirst().bytes, readAt, length);
            readAt += length;
            done += length;
            if (readAt == PAGE) {
                supply.spend(pages.removeFirst(), PAGE);
                readAt = 0;
            }
        }
        if (size == 0) {
            clear();
        }
        return true;
    }

    /** Gives up what is unread, and drops whatever comes later. */
    synchronized void close() {
        closed = true;
        clear();
    }

    private void clear() {
        while (!pages.isEmpty()) {
            supply.spend(pages.removeFirst(), pages.isEmpty() ? writeAt : PAGE);
        }
        readAt = 0;
        writeAt = PAGE;
        size = 0;
    }
}
