package io.garblekit.store;

import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import java.util.List;
import java.util.Objects;

/** Records laid end to end, each staying where it is. */
final class JoinedRecord implements StoredRecord {
    private final List<StoredRecord> parts;
    private final long length;

    JoinedRecord(List<StoredRecord> parts) {
        this.parts = List.copyOf(parts);
        this.length = parts.stream().mapToLong(StoredRecord::length).sum();
    }

    private interface Transfer {
        void run(StoredRecord part, long offset, Buffer piece);
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public void write(long offset, Buffer source) {
        forEachPiece(offset, source, StoredRecord::write);
    }

    @Override
    public Buffer read(long offset, Buffer target) {
        forEachPiece(offset, target, StoredRecord::read);
        return target;
    }

    @Override
    public void close() {
        parts.forEach(StoredRecord::close);
    }

    private void forEachPiece(long offset, Buffer buffer, Transfer transfer) {
        Objects.checkFromIndexSize(offset, buffer.size(), length);
        long start = 0;
        for (StoredRecord part : parts) {
            long from = Math.max(offset, start);
            long to = Math.min(offset + buffer.size(), start + part.length());
            if (from < to) {
                transfer.run(part, from - start, buffer.slice((int) (from - offset), (int) (to - from)));
            }
            start += part.length();
        }
    }
}
