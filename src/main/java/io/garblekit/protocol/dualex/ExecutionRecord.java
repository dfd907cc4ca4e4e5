package io.garblekit.protocol.dualex;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.protocol.buckets.RecordHeader;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.buckets.StoredCopy;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.psi.TwoPhasePsi;
import java.util.List;

/** One execution's preprocessing. Its record has the bucket's header, these fields in order, and then the peer's circuits. */
record ExecutionRecord(
        Bucket bucket,
        Buffer labelSeed,
        Buffer ownSeeds,
        Buffer psiSender,
        Buffer translations,
        Buffer psiReceiver,
        List<StoredCopy> peersCircuits) {

    /** Returns the room of the two parts, without the circuits. */
    static long footprint(Layout layout, int bucket) {
        return RecordStore.footprint(RecordHeader.bytesFor(2 * bucket) + ownBytes(layout, bucket))
                + RecordStore.footprint(fieldBytes(layout, bucket) - ownBytes(layout, bucket));
    }

    /** Returns the part that follows from what this party sends. */
    static StoredRecord ownPart(
            RecordStore store, Bucket bucket, Buffer labelSeed, Buffer ownSeeds, Buffer psiSender, Arena arena) {
        return store.create(bucket.header().toBytes(arena), labelSeed, ownSeeds, psiSender);
    }

    /** Returns the part that follows from what it receives. */
    static StoredRecord peersPart(
            RecordStore store, Buffer translations, Buffer psiReceiver, List<StoredRecord> circuits) {
        return store.join(List.of(store.create(translations, psiReceiver), store.join(circuits)));
    }

    static ExecutionRecord read(StoredRecord stored, Layout layout, int role, Arena arena) {
        Bucket bucket = Bucket.read(stored, layout, role, arena);
        int size = bucket.size();
        int start = RecordHeader.bytesFor(2 * size);
        TwoPhasePsi.Bytes psi = layout.psiBytes(size);
        Buffer bytes = stored.read(start, arena.take(Math.toIntExact(fieldBytes(layout, size))));
        Cursor fields = bytes.cursor();
        return new ExecutionRecord(
                bucket,
                fields.next(Buffer.BLOCK),
                fields.next(size * SeededCopy.SEED_BYTES),
                fields.next(psi.senderState()),
                fields.next((int) Translations.bytes(bucket.outputBits(), size)),
                fields.next(psi.receiverState()),
                StoredCopy.in(stored, (long) start + bytes.size(), bucket.peers()));
    }

    static long fieldBytes(Layout layout, int bucket) {
        return ownBytes(layout, bucket)
                + Translations.bytes(layout.garbledBy(0).outputBits(), bucket)
                + layout.psiBytes(bucket).receiverState();
    }

    private static long ownBytes(Layout layout, int bucket) {
        return Buffer.BLOCK
                + (long) bucket * SeededCopy.SEED_BYTES
                + layout.psiBytes(bucket).senderState();
    }
}
