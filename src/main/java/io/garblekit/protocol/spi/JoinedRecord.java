package io.garblekit.protocol.spi;

import io.garblekit.memory.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Records laid end to end, each staying where it is. */
final class JoinedRecord extends BoundedRecord {
    private final List<StoredRecord> parts;
    /** Where each part starts, and then the end. */
    private final long[] starts;

    JoinedRecord(List<StoredRecord> parts) {
        super(parts.stream().mapToLong(StoredRecord::length).sum());
        this.parts = List.copyOf(parts);
        this.starts = new long[parts.size() + 1];
        for (int i = 0; i < parts.size(); i++) {
            starts[i + 1] = starts[i] + parts.get(i).length();
        }
    }

    /** Where it was joined, the parts can be freed one by one. */
    @Override
    public List<StoredRecord> split(long... lengths) {
        return Arrays.equals(
                        lengths, parts.stream().mapToLong(StoredRecord::length).toArray())
                ? parts
                : super.split(lengths);
    }

    @Override
    protected void free() {
        parts.forEach(StoredRecord::close);
    }

    @Override
    protected Optional<Buffer> locate(long offset, int length) {
        int part = partAt(offset);
        return offset + length <= starts[part + 1]
                ? parts.get(part).inMemory(offset - starts[part], length)
                : Optional.empty();
    }

    @Override
    protected void copy(long offset, Buffer buffer, boolean writing) {

        long end = offset + buffer.size();
        for (int i = partAt(offset); starts[i] < end; i++) {
            long from = Math.max(offset, starts[i]);
            long to = Math.min(end, starts[i + 1]);
            Buffer piece = buffer.slice((int) (from - offset), (int) (to - from));
            if (writing) {
                parts.get(i).write(from - starts[i], piece);
            } else {
                parts.get(i).read(from - starts[i], piece);
            }
        }
    }

    private int partAt(long offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found : -found - 2;
    }
}
