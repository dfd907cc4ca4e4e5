package io.garblekit.channel;

import io.garblekit.memory.BufferPool;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The pages that a transport reads into. Long runs of data wait in them until they are received, which saves a copy. One unread
 * run keeps its whole page, so runs are copied out again while the pages are much larger than their unread data. It is thread-safe.
 */
final class ReadPages {
    static final int PAGE_BYTES = 256 << 10;
    static final int MOST_WASTED_BYTES = 4 << 20;
    private static final int SHORTEST_KEPT_RUN = 2 << 10;

    final Pages pages;
    private final AtomicLong unreadBytes = new AtomicLong();

    ReadPages(BufferPool pool) {
        this.pages = new Pages(pool, PAGE_BYTES);
    }

    /** Returns whether a run of so many bytes may stay in its page. If so, it counts as unread from now on. */
    boolean keep(int bytes) {
        boolean stays = bytes >= SHORTEST_KEPT_RUN && pages.bytesOut() - unreadBytes.get() <= MOST_WASTED_BYTES;
        if (stays) {
            unreadBytes.addAndGet(bytes);
        }
        return stays;
    }

    void onRunGone(int bytes) {
        unreadBytes.addAndGet(-bytes);
    }
}
