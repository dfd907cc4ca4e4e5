package io.garblekit.protocol.buckets;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.protocol.common.TableMask;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.ArrayList;
import java.util.List;

/** A circuit that waits in an execution's record to be evaluated: its entry, then its masked tables. */
public record StoredCopy(Copy copy, StoredRecord record, long at) {
    /** {@code offset} is the mask of the bucket's first circuit XOR this one's. */
    record Entry(Buffer onlineHeader, Buffer offset, Buffer offlineLabels) {
        static int bytes(CircuitKind shape) {
            InputLayout inputs = shape.inputs();
            return shape.onlineBytes() + Bits.bytesFor(inputs.garblerBits()) + inputs.offlineBits() * Buffer.BLOCK;
        }

        static StoredRecord store(RecordStore store, Buffer onlineHeader, Buffer offset, Buffer offlineLabels) {
            return store.create(onlineHeader, offset, offlineLabels);
        }

        static Entry in(Buffer bytes, CircuitKind shape) {
            Cursor fields = bytes.cursor();
            return new Entry(
                    fields.next(shape.onlineBytes()),
                    fields.next(Bits.bytesFor(shape.inputs().garblerBits())),
                    fields.rest());
        }
    }

    public static long bytes(CircuitKind shape) {
        return Entry.bytes(shape) + shape.tableBytes();
    }

    /** It is joined from two records, and takes no more room than its bundle did. */
    public static long footprint(CircuitKind shape) {
        return RecordStore.footprint(Entry.bytes(shape)) + RecordStore.footprint(shape.tableBytes());
    }

    /** Returns these circuits, one after another from {@code start}. */
    public static List<StoredCopy> in(StoredRecord record, long start, List<Copy> copies) {
        List<StoredCopy> stored = new ArrayList<>();
        long at = start;
        for (Copy copy : copies) {
            stored.add(new StoredCopy(copy, record, at));
            at += bytes(copy.shape());
        }
        return stored;
    }

    /** The entry may be the record's own memory, so it is only to be read. */
    Entry readEntry(Arena arena) {

        return Entry.in(record.view(at, Entry.bytes(copy.shape()), arena), copy.shape());
    }

    void unmaskTables(TableMask mask, long offset, Buffer chunk) {
        mask.unmaskTables(offset, record, at + Entry.bytes(copy.shape()), chunk);
    }
}
