package io.garblekit.protocol.lego;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Numbers and records that are stored as one record, and come out in the order in which they went in. It starts with how
 * many there are of each, the numbers, and the records' lengths.
 */
final class RecordPack {
    private static final int COUNTS = 2 * Integer.BYTES;

    private final Deque<Long> numbers = new ArrayDeque<>();
    private final Deque<StoredRecord> parts = new ArrayDeque<>();

    /** Takes over the record. The caller closes each part. */
    static RecordPack open(StoredRecord record, Arena arena) {
        Buffer counts = record.read(0, arena.take(COUNTS));
        int numberCount = counts.getInt(0);
        int partCount = counts.getInt(Integer.BYTES);
        Buffer table = record.read(COUNTS, arena.take(numberCount + partCount, Long.BYTES));
        RecordPack pack = new RecordPack();
        IntStream.range(0, numberCount).forEach(i -> pack.add(table.getLong(i * Long.BYTES)));
        long[] lengths = new long[1 + partCount];
        Arrays.setAll(lengths, i -> i == 0 ? COUNTS + table.size() : table.getLong((numberCount + i - 1) * Long.BYTES));
        record.split(lengths).forEach(pack::add);
        pack.nextPart().close();
        return pack;
    }

    StoredRecord toRecord(RecordStore store, Arena arena) {
        Buffer header = arena.take(COUNTS + (numbers.size() + parts.size()) * Long.BYTES);
        Cursor fields = header.cursor();
        fields.next(Integer.BYTES).putInt(0, numbers.size());
        fields.next(Integer.BYTES).putInt(0, parts.size());
        numbers.forEach(number -> fields.next(Long.BYTES).putLong(0, number));
        parts.forEach(part -> fields.next(Long.BYTES).putLong(0, part.length()));
        parts.addFirst(store.create(header));
        return store.join(List.copyOf(parts));
    }

    RecordPack add(long number) {
        numbers.add(number);
        return this;
    }

    RecordPack add(StoredRecord part) {
        parts.add(part);
        return this;
    }

    RecordPack addAll(List<StoredRecord> some) {
        parts.addAll(some);
        return add(some.size());
    }

    long nextNumber() {
        return numbers.removeFirst();
    }

    StoredRecord nextPart() {
        return parts.removeFirst();
    }

    /** Returns what one {@link #addAll} put in. */
    List<StoredRecord> nextParts() {
        return Stream.generate(this::nextPart).limit(nextNumber()).toList();
    }
}
