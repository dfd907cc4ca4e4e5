package io.garblekit.store;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.MemoryAccount;
import io.garblekit.memory.MemoryHolder;
import io.garblekit.protocol.spi.BoundedRecord;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.StoreException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps records in pages of off-heap memory. The pages of a closed record serve the next, wiped unless it was public. */
@Internal
public final class MemoryStore implements RecordStore, MemoryHolder {

    private static final int FIRST_SLAB_PAGES = 64;
    private static final int LARGEST_SLAB_PAGES = 1024;

    /** The objects that stand for one page. */
    private static final int HEAP_PER_PAGE = 128;

    private final MemoryAccount account;
    private final Deque<Buffer> freePages = new ArrayDeque<>();
    private final Deque<Buffer> unwipedPages = new ArrayDeque<>();
    private final Set<PagedRecord> open = new HashSet<>();
    private final Map<String, Deque<Published>> published = new HashMap<>();
    private int slabPages = FIRST_SLAB_PAGES;

    // Written under the monitor, and read without it, so that no reservation waits for an allocation.
    private volatile long pagesInUse;
    private volatile long pagesHeld;

    private record Published(Buffer note, Deque<StoredRecord> records) {}

    public MemoryStore() {
        this(MemoryAccount.withoutWaiting());
    }

    public MemoryStore(MemoryAccount account) {
        this.account = account;
        account.add(this);
    }

    @Override
    public void requireRoom(long recordBytes, long bufferBytes) {
        account.reserve(recordBytes + bufferBytes, recordBytes / PAGE * HEAP_PER_PAGE);
    }

    @Override
    public StoredRecord create(long length) {
        return create(length, true);
    }

    @Override
    public StoredRecord createPublic(long length) {
        return create(length, false);
    }

    @Override
    public synchronized void publish(String queue, Buffer note, List<StoredRecord> batch) {
        if (!batch.isEmpty()) {
            queueOf(queue).add(new Published(Buffer.allocate(note.size()).copyFrom(note), new ArrayDeque<>(batch)));
        }
    }

    @Override
    public synchronized List<Remainder> batches(String queue) {
        return queueOf(queue).stream()
                .map(batch -> new Remainder(batch.records().size(), batch.note()))
                .toList();
    }

    @Override
    public synchronized List<StoredRecord> spend(String queue, int count) {
        StoreException.requirePrepared(count, available(queue));
        Deque<Published> batches = queueOf(queue);
        List<StoredRecord> spent = new ArrayList<>();
        while (spent.size() < count) {
            spent.add(batches.getFirst().records().removeFirst());
            if (batches.getFirst().records().isEmpty()) {
                batches.removeFirst().note().wipe();
            }
        }
        return spent;
    }

    @Override
    public synchronized void clear() {
        published.keySet().forEach(queue -> spend(queue, available(queue)).forEach(StoredRecord::close));
    }

    @Override
    public synchronized void close() {
        clear();
        List.copyOf(open).forEach(PagedRecord::close);
        dropUnused();
    }

    @Override
    public long bytesHeld() {
        return pagesHeld * PAGE;
    }

    @Override
    public long bytesInUse() {
        return pagesInUse * PAGE;
    }

    /** Pages are cut from slabs, and one page in use keeps its whole slab. */
    @Override
    public synchronized void dropUnused() {
        if (pagesInUse == 0) {
            freePages.clear();
            unwipedPages.clear();
            pagesHeld = 0;
            slabPages = FIRST_SLAB_PAGES;
        }
    }

    private Deque<Published> queueOf(String name) {
        return published.computeIfAbsent(name, unused -> new ArrayDeque<>());
    }

    private synchronized StoredRecord create(long length, boolean secret) {
        Buffer[] pages = new Buffer[Math.toIntExact(RecordStore.footprint(length) / PAGE)];
        Arrays.setAll(pages, unused -> takePage(secret));
        PagedRecord record = new PagedRecord(pages, length, secret);
        open.add(record);
        pagesInUse = pagesInUse + pages.length;
        return record;
    }

    private synchronized Buffer takePage(boolean zeroed) {
        if (!unwipedPages.isEmpty() && (!zeroed || freePages.isEmpty())) {
            Buffer page = unwipedPages.removeLast();
            if (zeroed) {
                page.wipe();
            }
            return page;
        }
        if (freePages.isEmpty()) {
            Buffer slab = Buffer.allocate(slabPages * PAGE);
            for (int page = slabPages - 1; page >= 0; page--) {
                freePages.addLast(slab.item(page, PAGE));
            }
            pagesHeld = pagesHeld + slabPages;
            slabPages = Math.min(2 * slabPages, LARGEST_SLAB_PAGES);
        }
        return freePages.removeLast();
    }

    private synchronized void takeBack(PagedRecord record) {
        open.remove(record);
        pagesInUse = pagesInUse - record.pages.length;
        for (int page = record.pages.length - 1; page >= 0; page--) {
            (record.secret ? freePages : unwipedPages).addLast(record.pages[page]);
        }
    }

    private final class PagedRecord extends BoundedRecord {
        private final Buffer[] pages;
        private final boolean secret;

        PagedRecord(Buffer[] pages, long length, boolean secret) {
            super(length);
            this.secret = secret;
            this.pages = pages;
        }

        @Override
        protected void free() {
            if (secret) {
                Arrays.stream(pages).forEach(Buffer::wipe);
            }
            takeBack(this);
        }

        @Override
        protected void copy(long offset, Buffer buffer, boolean writing) {
            for (int done = 0; done < buffer.size(); ) {
                Buffer page = pages[(int) ((offset + done) / PAGE)];
                int within = (int) ((offset + done) % PAGE);
                int count = Math.min(PAGE - within, buffer.size() - done);
                if (writing) {
                    page.put(within, buffer, done, count);
                } else {
                    buffer.put(done, page, within, count);
                }
                done += count;
            }
        }
    }
}
