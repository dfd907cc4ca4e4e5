package io.garblekit.protocol.spi;

import io.garblekit.memory.Buffer;
import io.garblekit.security.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A range of a record. The whole is closed with the last of its parts. */
final class RecordPart implements StoredRecord {
    private final StoredRecord whole;
    private final AtomicInteger openParts;
    private final long start;
    private final long length;
    private final AtomicBoolean closed = new AtomicBoolean();

    private RecordPart(StoredRecord whole, AtomicInteger openParts, long start, long length) {
        this.whole = whole;
        this.openParts = openParts;
        this.start = start;
        this.length = length;
    }

    static List<StoredRecord> split(StoredRecord whole, long... lengths) {
        if (Arrays.stream(lengths).sum() != whole.length()) {
            throw new IllegalArgumentException("the parts must add up to " + whole.length() + " bytes");
        }
        AtomicInteger openParts = new AtomicInteger(lengths.length);
        List<StoredRecord> parts = new ArrayList<>();
        long start = 0;
        for (long length : lengths) {
            parts.add(new RecordPart(whole, openParts, start, length));
            start += length;
        }
        return parts;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public void write(long offset, Buffer source) {
        whole.write(inWhole(offset, source), source);
    }

    @Override
    public Buffer read(long offset, Buffer target) {
        return whole.read(inWhole(offset, target), target);
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true) && openParts.decrementAndGet() == 0) {
            whole.close();
        }
    }

    private long inWhole(long offset, Buffer range) {
        if (closed.get()) {
            throw StoreException.spent();
        }
        return start + Objects.checkFromIndexSize(offset, range.size(), length);
    }
}
