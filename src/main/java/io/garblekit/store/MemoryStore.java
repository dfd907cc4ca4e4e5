package io.garblekit.store;

import io.garblekit.annotation.Internal;
import io.garblekit.concurrent.Resources;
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
import java.util.Optional;
import java.util.Set;

/** Keeps records in pages of off-heap memory. The pages of a closed record serve the next, wiped unless it was public. */
@Internal
public final class MemoryStore implements RecordStore, MemoryHolder {

    /** The objects that stand for a record of one page. */
    private static final int HEAP_PER_PAGE = 128;

    private final MemoryAccount account;
    private final Slabs slabs = new Slabs();
    private final Set<PagedRecord> open = new HashSet<>();
    private final Map<String, Deque<Published>> published = new HashMap<>();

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
        if (recordBytes > 0) {
            synchronized (this) {
                slabs.expect(recordBytes);
            }
        }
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
        return slabs.bytesHeld();
    }

    @Override
    public long bytesInUse() {
        return slabs.bytesTaken();
    }

    @Override
    public synchronized void dropUnused() {
        slabs.dropIfUnused();
    }

    private Deque<Published> queueOf(String name) {
        return published.computeIfAbsent(name, unused -> new ArrayDeque<>());
    }

    private StoredRecord create(long length, boolean secret) {
        PagedRecord record = allocate(length, secret);
        for (Slabs.Extent extent : record.extents) {
            if (secret && !extent.isZero()) {
                extent.bytes().wipe();
            }
        }
        return record;
    }

    private synchronized PagedRecord allocate(long length, boolean secret) {
        List<Slabs.Extent> extents = new ArrayList<>();
        Resources.runOrUndo(
                () -> takePages(RecordStore.footprint(length), extents),
                () -> extents.forEach(extent -> slabs.giveBack(extent, extent.isZero())));
        PagedRecord record = new PagedRecord(extents, length, secret);
        open.add(record);
        return record;
    }

    private void takePages(long bytes, List<Slabs.Extent> taken) {
        for (long left = bytes; left > 0; ) {
            Slabs.Extent extent = slabs.take(Math.toIntExact(left / PAGE));
            taken.add(extent);
            left -= extent.bytes().size();
        }
    }

    private synchronized void takeBack(PagedRecord record) {
        open.remove(record);
        record.extents.forEach(extent -> slabs.giveBack(extent, record.secret));
    }

    private final class PagedRecord extends BoundedRecord {
        private final List<Slabs.Extent> extents;

        /** Where each extent starts in the record. */
        private final long[] starts;

        private final boolean secret;

        PagedRecord(List<Slabs.Extent> extents, long length, boolean secret) {
            super(length);
            this.secret = secret;
            this.extents = extents;
            this.starts = new long[extents.size()];
            for (int i = 1; i < starts.length; i++) {
                starts[i] = starts[i - 1] + extents.get(i - 1).bytes().size();
            }
        }

        @Override
        protected void free() {
            for (long at = 0; secret && at < length(); ) {
                Buffer piece = pieceAt(at, length() - at);
                piece.wipe();
                at += piece.size();
            }
            takeBack(this);
        }

        @Override
        protected Optional<Buffer> locate(long offset, int length) {
            return Optional.of(pieceAt(offset, length)).filter(piece -> piece.size() == length);
        }

        @Override
        protected void copy(long offset, Buffer buffer, boolean writing) {
            for (int done = 0; done < buffer.size(); ) {
                Buffer piece = pieceAt(offset + done, (long) buffer.size() - done);
                if (writing) {
                    piece.put(0, buffer, done, piece.size());
                } else {
                    buffer.put(done, piece, 0, piece.size());
                }
                done += piece.size();
            }
        }

        /** Returns as much of the range as lies in one piece. */
        private Buffer pieceAt(long offset, long most) {
            int found = Arrays.binarySearch(starts, offset);
            int extent = found >= 0 ? found : -found - 2;
            Buffer bytes = extents.get(extent).bytes();
            int within = (int) (offset - starts[extent]);
            return bytes.slice(within, (int) Math.min(most, (long) bytes.size() - within));
        }
    }
}
