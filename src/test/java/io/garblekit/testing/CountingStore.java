package io.garblekit.testing;

import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.store.MemoryStore;
import java.util.List;

/** Counts the bytes of records that a party holds in memory, and the room that it has asked for. */
public final class CountingStore implements RecordStore {
    private final RecordStore store = new MemoryStore();
    public long held;
    public long peak;
    public long askedForRecords;
    public long askedInAll;

    @Override
    public StoredRecord create(long length) {
        StoredRecord record = store.create(length);
        count(RecordStore.footprint(length));
        return new StoredRecord() {
            @Override
            public long length() {
                return length;
            }

            @Override
            public void write(long offset, Buffer source) {
                record.write(offset, source);
            }

            @Override
            public Buffer read(long offset, Buffer target) {
                return record.read(offset, target);
            }

            @Override
            public void close() {
                record.close();
                count(-RecordStore.footprint(length));
            }
        };
    }

    @Override
    public StoredRecord join(List<StoredRecord> parts) {
        return store.join(parts);
    }

    @Override
    public void requireRoom(long recordBytes, long bufferBytes) {
        askedForRecords = Math.max(askedForRecords, recordBytes);
        askedInAll = Math.max(askedInAll, recordBytes + bufferBytes);
        store.requireRoom(recordBytes, bufferBytes);
    }

    @Override
    public void publish(String queue, Buffer note, List<StoredRecord> batch) {
        store.publish(queue, note, batch);
    }

    @Override
    public List<Remainder> batches(String queue) {
        return store.batches(queue);
    }

    @Override
    public void clear() {
        store.clear();
    }

    @Override
    public List<StoredRecord> spend(String circuit, int count) {
        return store.spend(circuit, count);
    }

    @Override
    public void close() {
        store.close();
    }

    private synchronized void count(long bytes) {
        held += bytes;
        peak = Math.max(peak, held);
    }
}
