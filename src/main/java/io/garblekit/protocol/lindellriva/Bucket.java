package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Domain;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The circuits of one execution. Both parties' records start with it, so that a record describes itself. */
record Bucket(long serial, Domain batch, List<Copy> main, List<Copy> recovery) {
    private static final int FIXED_BYTES = Long.BYTES + 2 * Integer.BYTES + Domain.BYTES;

    static int bytesFor(int circuits) {
        return FIXED_BYTES + circuits * Integer.BYTES;
    }

    static Bucket read(StoredRecord record, Design design, Arena arena) {
        Cursor fixed = record.read(0, arena.take(FIXED_BYTES)).cursor();
        long serial = fixed.next(Long.BYTES).getLong(0);
        int main = fixed.next(Integer.BYTES).getInt(0);
        int recovery = fixed.next(Integer.BYTES).getInt(0);
        Domain batch = Domain.read(fixed.rest());
        Buffer numbers = record.read(FIXED_BYTES, arena.take(main + recovery, Integer.BYTES));
        int[] indexes = IntStream.range(0, main + recovery)
                .map(i -> numbers.getInt(i * Integer.BYTES))
                .toArray();
        return new Bucket(
                serial,
                batch,
                Copy.of(batch, design.main(), Arrays.copyOfRange(indexes, 0, main)),
                Copy.of(batch, design.recovery(), Arrays.copyOfRange(indexes, main, main + recovery)));
    }

    void writeTo(StoredRecord record, Arena arena) {
        Buffer header = arena.take(bytes());
        Cursor fields = header.cursor();
        fields.next(Long.BYTES).putLong(0, serial);
        fields.next(Integer.BYTES).putInt(0, main.size());
        fields.next(Integer.BYTES).putInt(0, recovery.size());
        fields.next(Domain.BYTES).put(0, batch.tag());
        chain().forEach(copy -> fields.next(Integer.BYTES).putInt(0, copy.index()));
        record.write(0, header);
    }

    int bytes() {
        return bytesFor(main.size() + recovery.size());
    }

    /** Main and recovery circuits in the one chain that the difference proof links, so that all take the same x. */
    List<Copy> chain() {
        return Stream.concat(main.stream(), recovery.stream()).toList();
    }

    Domain secretDomain() {
        return batch.child("hash of D", serial);
    }
}
