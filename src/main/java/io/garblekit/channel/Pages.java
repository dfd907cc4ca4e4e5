package io.garblekit.channel;

import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one connection's bytes pass through. Wiping a page after every use would cost as much as filling it, so a
 * spent page serves again as it is, on this connection only, until {@link #wipeSpent}. It is thread-safe.
 */
final class Pages {
    final class Page {
        final Buffer bytes;
        private final long wipesBefore;
        private int dirty;
        private int holders;

        private Page(Buffer bytes, long wipesBefore) {
            this.bytes = bytes;
            this.wipesBefore = wipesBefore;
        }

        /** Adds a holder, who must spend the page too. */
        void share() {
            synchronized (Pages.this) {
                holders++;
            }
        }

        /** Gives up a page whose first {@code used} bytes were written. If it was away during a wipe, it is wiped now. */
        void spend(int used) {
            synchronized (Pages.this) {
                dirty = Math.max(dirty, used);
                if (--holders > 0) {
                    return;
                }
                pagesOut.decrementAndGet();
                if (retired || wipesBefore != wipes) {
                    pool.release(bytes, dirty);
                } else {
                    spent.addLast(this);
                }
            }
        }
    }

    private final BufferPool pool;
    private final int pageBytes;
    private final Deque<Page> spent = new ArrayDeque<>();
    private final AtomicInteger pagesOut = new AtomicInteger();
    private volatile long wipes;
    private boolean retired;

    Pages(BufferPool pool, int pageBytes) {
        this.pool = pool;
        this.pageBytes = pageBytes;
    }

    Page take() {
        Page page = takeSpent();
        if (page == null) {
            page = new Page(pool.acquire(pageBytes), wipes);
        }
        page.share();
        pagesOut.incrementAndGet();
        return page;
    }

    /** Returns the size of the pages that have a holder. */
    long bytesOut() {
        return (long) pagesOut.get() * pageBytes;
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

    private synchronized @Nullable Page takeSpent() {
        return spent.pollLast();
    }
}
