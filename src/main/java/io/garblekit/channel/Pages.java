package io.garblekit.channel;

import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The memory that one connection's bytes pass through. Wiping a page after every use would cost as much as filling it, so a spent
 * page serves again as it is, on this connection only, until {@link #wipeSpent}. Thread-safe.
 */
final class Pages {
    static final int BYTES = Frame.MAX_BYTES;

    static final class Page {
        final Buffer bytes;
        private int dirty;

        private Page(Buffer bytes) {
            this.bytes = bytes;
        }
    }

    private final BufferPool pool;
    private final Deque<Page> spent = new ArrayDeque<>();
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
        return new Page(pool.acquire(BYTES));
    }

    /** Takes back a page whose first {@code used} bytes were written. */
    synchronized void spend(Page page, int used) {
        page.dirty = Math.max(page.dirty, used);
        spent.addLast(page);
        if (retired) {
            wipeSpent();
        }
    }

    synchronized void wipeSpent() {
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
