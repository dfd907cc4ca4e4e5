package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.protocol.buckets.RecordHeader;
import io.garblekit.protocol.buckets.StoredCopy;
import java.util.List;

/** The evaluator's preprocessing for one execution: the bucket, y(1) and d(1), then each circuit in chain order. */
record EvaluatorRecord(Design design, Bucket bucket, StoredRecord stored) {
    static long headFootprint(Design design, int chain) {
        return RecordStore.footprint((long) RecordHeader.bytesFor(chain) + Bits.bytesFor(design.transfers()));
    }

    /** What stands before the circuits. */
    static StoredRecord head(RecordStore store, Bucket bucket, Bits choices, Arena arena) {
        return store.create(bucket.toBytes(arena), arena.copyOf(choices));
    }

    Bits readChoices(Arena arena) {
        return Bits.read(
                stored.read(bucket.bytes(), arena.take(Bits.bytesFor(design.transfers()))), design.transfers());
    }

    List<StoredCopy> main() {
        return StoredCopy.in(stored, mainAt(), bucket.main());
    }

    List<StoredCopy> recovery() {
        return StoredCopy.in(
                stored, mainAt() + bucket.main().size() * StoredCopy.bytes(design.main()), bucket.recovery());
    }

    private long mainAt() {
        return (long) bucket.bytes() + Bits.bytesFor(design.transfers());
    }
}
