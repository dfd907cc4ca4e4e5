package io.garblekit.protocol.buckets;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What starts an execution's record, so that it describes itself: which execution it is, and its two sets of circuits. */
public record RecordHeader(long serial, Domain batch, List<Copy> first, List<Copy> second) {
    private static final int FIXED_BYTES = Long.BYTES + 2 * Integer.BYTES + Domain.BYTES;

    public static int bytesFor(int circuits) {
        return FIXED_BYTES + circuits * Integer.BYTES;
    }

    public static RecordHeader read(StoredRecord record, CircuitKind firstShape, CircuitKind secondShape, Arena arena) {
        Cursor fixed = record.read(0, arena.take(FIXED_BYTES)).cursor();
        long serial = fixed.next(Long.BYTES).getLong(0);
        int first = fixed.next(Integer.BYTES).getInt(0);
        int second = fixed.next(Integer.BYTES).getInt(0);
        Domain batch = Domain.read(fixed.rest());
        Buffer numbers = record.read(FIXED_BYTES, arena.take(first + second, Integer.BYTES));
        int[] indexes = IntStream.range(0, first + second)
                .map(i -> numbers.getInt(i * Integer.BYTES))
                .toArray();
        return new RecordHeader(
                serial,
                batch,
                Copy.of(batch, firstShape, Arrays.copyOfRange(indexes, 0, first)),
                Copy.of(batch, secondShape, Arrays.copyOfRange(indexes, first, first + second)));
    }

    public Buffer toBytes(Arena arena) {
        Buffer header = arena.take(bytesFor(first.size() + second.size()));
        Cursor fields = header.cursor();
        fields.next(Long.BYTES).putLong(0, serial);
        fields.next(Integer.BYTES).putInt(0, first.size());
        fields.next(Integer.BYTES).putInt(0, second.size());
        fields.next(Domain.BYTES).put(0, batch.tag());
        Stream.concat(first.stream(), second.stream())
                .forEach(copy -> fields.next(Integer.BYTES).putInt(0, copy.index()));
        return header;
    }
}
