package io.garblekit.protocol.spi;

import io.garblekit.memory.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Records laid end to end, each staying where it is. */
final class JoinedRecord implements StoredRecord {
    private final List<StoredRecord> parts;
    /** Where each part starts, and then the end. */
    private final long[] starts;

    JoinedRecord(List<StoredRecord> parts) {
        this.parts = List.copyOf(parts);
        this.starts = new long[parts.size() + 1];
        for (int i = 0; i < parts.size(); i++) {
            starts[i + 1] = starts[i] + parts.get(i).length();
        }
    }

    private interface Transfer {
        void run(StoredRecord part, long offset, Buffer piece);
    }

    @Override
    public long length() {
        return starts[parts.size()];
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

    /** Where it was joined, the parts can be freed one by one. */
    @Override
    public List<StoredRecord> split(long... lengths) {
        return Arrays.equals(
                        lengths, parts.stream().mapToLong(StoredRecord::length).toArray())
                ? parts
                : StoredRecord.super.split(lengths);
    }

    @Override
    public void close() {
        parts.forEach(StoredRecord::close);
    }

    private void forEachPiece(long offset, Buffer buffer, Transfer transfer) {
        Objects.checkFromIndexSize(offset, buffer.size(), length());
        int found = Arrays.binarySearch(starts, offset);
        long end = offset + buffer.size();
        for (int i = found >= 0 ? found : -found - 2; starts[i] < end; i++) {
            long from = Math.max(offset, starts[i]);
            long to = Math.min(end, starts[i + 1]);
            transfer.run(parts.get(i), from - starts[i], buffer.slice((int) (from - offset), (int) (to - from)));
        }
    }
}
