package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.preprocessing.StoredRecord;

/** The evaluator's preprocessing for one execution: the bucket, y(1) and d(1), then each circuit in chain order. */
record EvaluatorRecord(Design design, Bucket bucket, StoredRecord stored) {

    /**
     * One circuit, without its masked tables, which follow.
     *
     * @param offset the first circuit's mask XOR this one's, as proved
     */
    record Entry(Buffer onlineHeader, Buffer offset, Buffer encodedLabels) {
        static int bytes(Shape shape) {
            return shape.onlineBytes() + Bits.bytesFor(shape.garblerBits()) + shape.encodedBits() * Buffer.BLOCK;
        }

        static Entry in(Buffer bytes, Shape shape) {
            Cursor fields = bytes.cursor();
            return new Entry(
                    fields.next(shape.onlineBytes()), fields.next(Bits.bytesFor(shape.garblerBits())), fields.rest());
        }
    }

    static long bytes(Design design, int main, int recovery) {
        return Bucket.bytesFor(main + recovery)
                + Bits.bytesFor(design.transfers())
                + circuitBytes(design, main, recovery);
    }

    void writeChoices(Bits choices, Arena arena) {
        stored.write(bucket.bytes(), arena.copyOf(choices));
    }

    Bits readChoices(Arena arena) {
        return Bits.read(
                stored.read(bucket.bytes(), arena.take(Bits.bytesFor(design.transfers()))), design.transfers());
    }

    long entryAt(int link) {
        int main = Math.min(link, bucket.main().size());
        return bucket.bytes() + Bits.bytesFor(design.transfers()) + circuitBytes(design, main, link - main);
    }

    long tablesAt(int link) {
        return entryAt(link) + Entry.bytes(link < bucket.main().size() ? design.main() : design.recovery());
    }

    private static long circuitBytes(Design design, int main, int recovery) {
        return main * (Entry.bytes(design.main()) + design.main().tableBytes())
                + recovery * (Entry.bytes(design.recovery()) + design.recovery().tableBytes());
    }
}
