package io.garblekit.store;

import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.RecordStore;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Off-heap pages in large slabs. It hands out the lowest free ones, so that a record mostly lies in one piece, and memory
 * that has been touched serves again before any that has not. It is not thread-safe.
 */
final class Slabs {
    private static final int PAGE = RecordStore.PAGE;
    private static final int FIRST_SLAB_PAGES = 64;

    /** The C library maps 32 MB or more straight from the system, where huge pages make it much cheaper to touch. */
    private static final int LARGEST_SLAB_PAGES = (32 << 20) / PAGE;

    /** Consecutive pages of one slab. {@code isZero} says whether they are known to hold only zeros. */
    record Extent(int firstPage, Buffer bytes, boolean isZero) {
        int endPage() {
            return firstPage + bytes.size() / PAGE;
        }
    }

    /** The slabs by the number of their first page. */
    private final TreeMap<Integer, Buffer> slabs = new TreeMap<>();

    private final BitSet taken = new BitSet();
    private final BitSet unwiped = new BitSet();
    private int firstFree;
    private long pagesExpected;

    // These are read without a lock, so that no reservation waits for an allocation.
    private final AtomicInteger pagesHeld = new AtomicInteger();
    private final AtomicInteger pagesTaken = new AtomicInteger();

    long bytesHeld() {
        return (long) pagesHeld.get() * PAGE;
    }

    long bytesTaken() {
        return (long) pagesTaken.get() * PAGE;
    }

    /** Says that so many bytes more are about to be taken. Only those were reserved, so the last new slab ends with them. */
    void expect(long bytes) {
        pagesExpected = pagesTaken.get() + RecordStore.footprint(bytes) / PAGE;
    }

    /** Returns at least one page, and at most so many. */
    Extent take(int most) {
        int first = taken.nextClearBit(firstFree);
        if (first == pagesHeld.get()) {
            grow();
        }
        Map.Entry<Integer, Buffer> slab = slabs.floorEntry(first);
        int limit = first + Math.min(most, slab.getKey() + slab.getValue().size() / PAGE - first);
        int end = first + 1;
        while (end < limit && !taken.get(end)) {
            end++;
        }
        taken.set(first, end);
        firstFree = end;
        pagesTaken.addAndGet(end - first);
        Buffer bytes = slab.getValue().slice((first - slab.getKey()) * PAGE, (end - first) * PAGE);
        return new Extent(first, bytes, unwiped.get(first, end).isEmpty());
    }

    void giveBack(Extent extent, boolean isZero) {
        taken.clear(extent.firstPage(), extent.endPage());
        unwiped.set(extent.firstPage(), extent.endPage(), !isZero);
        firstFree = Math.min(firstFree, extent.firstPage());
        pagesTaken.addAndGet(extent.firstPage() - extent.endPage());
    }

    /** Leaves the slabs to the garbage collector, unless a page is in use. */
    void dropIfUnused() {
        if (pagesTaken.get() == 0) {
            slabs.clear();
            unwiped.clear();
            firstFree = 0;
            pagesHeld.set(0);
        }
    }

    /** A new slab adds at most a quarter, so that little is held in vain. */
    private void grow() {
        int usual = Math.min(LARGEST_SLAB_PAGES, pagesHeld.get() / 4);
        long missing = pagesExpected - pagesHeld.get();
        int pages = Math.max(FIRST_SLAB_PAGES, missing > 0 ? (int) Math.min(usual, missing) : usual);
        slabs.put(pagesHeld.get(), Buffer.allocate(pages * PAGE));
        pagesHeld.addAndGet(pages);
    }
}
