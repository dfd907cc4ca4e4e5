package io.garblekit.protocol.lindellriva;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.RecordHeader;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.List;
import java.util.stream.Stream;

/** The circuits of one execution. Both parties' records start with it, so that a record describes itself. */
record Bucket(long serial, Domain batch, List<Copy> main, List<Copy> recovery) {
    static Bucket read(StoredRecord record, Layout layout, Arena arena) {
        RecordHeader header = RecordHeader.read(record, layout.main(), layout.recovery(), arena);
        return new Bucket(header.serial(), header.batch(), header.first(), header.second());
    }

    Buffer toBytes(Arena arena) {
        return new RecordHeader(serial, batch, main, recovery).toBytes(arena);
    }

    int bytes() {
        return RecordHeader.bytesFor(main.size() + recovery.size());
    }

    /** Returns main and recovery circuits in the one chain that the difference proof links, so that all take the same x. */
    List<Copy> chain() {
        return Stream.concat(main.stream(), recovery.stream()).toList();
    }

    Domain secretDomain() {
        return batch.child("hash of D", serial);
    }
}
