package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.protocol.buckets.RecordHeader;
import io.garblekit.protocol.buckets.StoredCopy;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.List;

/** The evaluator's preprocessing for one execution: the bucket, y(1) and d(1), then each circuit in chain order. */
record EvaluatorRecord(Layout layout, Bucket bucket, StoredRecord stored) {
    static long headFootprint(Layout layout, int chain) {
        return RecordStore.footprint((long) RecordHeader.bytesFor(chain) + Bits.bytesFor(layout.transfers()));
    }

    /** Returns what stands before the circuits. */
    static StoredRecord head(RecordStore store, Bucket bucket, Bits choices, Arena arena) {
        return store.create(bucket.toBytes(arena), arena.copyOf(choices));
    }

    Bits readChoices(Arena arena) {
        return Bits.read(
                stored.read(bucket.bytes(), arena.take(Bits.bytesFor(layout.transfers()))), layout.transfers());
    }

    List<StoredCopy> main() {
        return StoredCopy.in(stored, mainAt(), bucket.main());
    }

    List<StoredCopy> recovery() {
        return StoredCopy.in(
                stored, mainAt() + bucket.main().size() * StoredCopy.bytes(layout.main()), bucket.recovery());
    }

    private long mainAt() {
        return (long) bucket.bytes() + Bits.bytesFor(layout.transfers());
    }
}
