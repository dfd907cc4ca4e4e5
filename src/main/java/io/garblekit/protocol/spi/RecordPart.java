package io.garblekit.protocol.spi;

import io.garblekit.memory.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** A range of a record. The whole is closed with the last of its parts. */
final class RecordPart extends BoundedRecord {
    private final StoredRecord whole;
    private final AtomicInteger openParts;
    private final long start;

    private RecordPart(StoredRecord whole, AtomicInteger openParts, long start, long length) {
        super(length);
        this.whole = whole;
        this.openParts = openParts;
        this.start = start;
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
    protected void free() {
        if (openParts.decrementAndGet() == 0) {
            whole.close();
        }
    }

    @Override
    protected Optional<Buffer> locate(long offset, int length) {
        return whole.inMemory(start + offset, length);
    }

    @Override
    protected void copy(long offset, Buffer buffer, boolean writing) {
        if (writing) {
            whole.write(start + offset, buffer);
        } else {
            whole.read(start + offset, buffer);
        }
    }
}
