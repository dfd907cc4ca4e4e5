package io.garblekit.protocol.lindellriva;

import static java.util.Objects.requireNonNull;

import io.garblekit.garbling.TableStream;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Workers;
import io.garblekit.security.CheatingException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The bundles that the evaluator holds between their arrival and their check or bucket: header, then masked tables. */
final class ReceivedBundles implements AutoCloseable {
    private final Environment environment;
    private final Batch batch;
    private final @Nullable StoredRecord[] records;

    ReceivedBundles(Environment environment, Batch batch) {
        this.environment = environment;
        this.batch = batch;
        this.records = new StoredRecord
                [batch.sizes().main().circuits() + batch.sizes().recovery().circuits()];
    }

    /** Treats every bundle alike, although the cut is known: a difference in pace would show it to the garbler. */
    void receive(Shape shape) {
        int tasks = Workers.laneTasks(batch.sizesOf(shape).circuits());
        environment.workers().forEach("receiving " + shape.name() + " circuits", tasks, (task, stream) -> {
            List<Copy> copies = batch.laneCopies(shape, task);
            for (Copy copy : copies) {
                records[position(copy)] = environment.store().create(shape.headerBytes() + shape.tableBytes());
            }
            try (Arena arena = environment.toolkit().arena()) {
                TableStream keep = (i, offset, chunk) -> recordOf(copies.get(i))
                        .write(shape.headerBytes() + offset, stream.receive(Steps.TABLES, chunk));
                keep.transferAll(shape.tableBytes(), copies.size(), arena);
                Buffer header = arena.take(shape.headerBytes());
                copies.forEach(copy -> recordOf(copy).write(0, stream.receive(Steps.HEADER, header)));
            }
        });
    }

    /** Makes these bundles anew from their seeds, compares every byte, and drops them. */
    void check(List<Copy> copies, Buffer seeds) {
        Toolkit toolkit = environment.toolkit();
        try (Arena arena = toolkit.arena()) {
            List<SeededCopy> seeded = IntStream.range(0, copies.size())
                    .mapToObj(i -> new SeededCopy(toolkit, copies.get(i), seeds.item(i, SeededCopy.SEED_BYTES), arena))
                    .toList();
            Buffer scratch = arena.take(TableStream.CHUNK);
            TableStream compare = (i, offset, expected) -> {
                Buffer received = readTables(copies.get(i), offset, scratch.slice(0, expected.size()));
                requireEqual(received, expected, copies.get(i), "tables");
            };
            List<BundleMaker.Bundle> bundles =
                    new BundleMaker(environment, batch.design()).make(seeded, compare, arena);
            for (int i = 0; i < copies.size(); i++) {
                requireEqual(header(copies.get(i), arena), bundles.get(i).header(), copies.get(i), "commitments");
                drop(copies.get(i));
            }
        }
    }

    Buffer header(Copy copy, Arena arena) {
        return recordOf(copy).read(0, arena.take(copy.shape().headerBytes()));
    }

    Buffer maskCommitments(Copy copy, Arena arena) {
        Shape shape = copy.shape();
        return recordOf(copy).read(shape.maskCommitmentsAt(), arena.take(shape.maskCommitmentBytes()));
    }

    Buffer readTables(Copy copy, long offset, Buffer chunk) {
        return recordOf(copy).read(copy.shape().headerBytes() + offset, chunk);
    }

    void drop(Copy copy) {
        recordOf(copy).close();
    }

    @Override
    public void close() {
        Arrays.stream(records).filter(Objects::nonNull).forEach(StoredRecord::close);
    }

    private static void requireEqual(Buffer received, Buffer expected, Copy copy, String part) {
        if (!received.contentEquals(expected)) {
            throw new CheatingException("the " + part + " of checked " + copy + " do not match its seed");
        }
    }

    private StoredRecord recordOf(Copy copy) {
        return requireNonNull(records[position(copy)]);
    }

    private int position(Copy copy) {
        return copy.index()
                + (copy.shape().hasTokens() ? 0 : batch.sizes().main().circuits());
    }
}
