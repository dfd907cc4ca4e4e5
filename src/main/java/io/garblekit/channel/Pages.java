package io.garblekit.channel;

import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The memory that one connection's bytes pass through. Wiping a page after every use would cost as much as filling it, so a
 * spent page serves again as it is, on this connection only, until {@link #wipeSpent}. It is thread-safe.
 */
final class Pages {
    static final int BYTES = Frame.MAX_BYTES;

    static final class Page {
        final Buffer bytes;
        private final long wipesBefore;
        private int dirty;

        private Page(Buffer bytes, long wipesBefore) {
            this.bytes = bytes;
            this.wipesBefore = wipesBefore;
        }
    }

    private final BufferPool pool;
    private final Deque<Page> spent = new ArrayDeque<>();
    private volatile long wipes;
    private boolean retired;

    Pages(BufferPool pool) {
        this.pool = pool;
    }

    Page take() {
        synchronized (this) {
            if (!spent.isEmpty()) {
                return spent.removeLast();
            }
        }
        return new Page(pool.acquire(BYTES), wipes);
    }

    /** Takes back a page whose first {@code used} bytes were written. If it was away during a wipe, it is wiped now. */
    synchronized void spend(Page page, int used) {
        page.dirty = Math.max(page.dirty, used);
        if (retired || page.wipesBefore != wipes) {
            pool.release(page.bytes, page.dirty);
        } else {
            spent.addLast(page);
        }
    }

    synchronized void wipeSpent() {
        wipes = wipes + 1;
        for (Page page; (page = spent.pollFirst()) != null; ) {
            pool.release(page.bytes, page.dirty);
        }
    }

    /** From now on a page is wiped as soon as it is spent. */
    synchronized void retire() {
        retired = true;
        pool.retire();
        wipeSpent();
    }
}
