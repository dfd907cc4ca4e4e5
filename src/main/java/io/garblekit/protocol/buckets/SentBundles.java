package io.garblekit.protocol.buckets;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.WireLabels;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.List;

/** The garbler's side of a set of circuits: it sends the bundles, and keeps each circuit's seed and tokens until they are dealt. */
public final class SentBundles extends RoleTask implements AutoCloseable {
    private final CircuitSet circuits;
    private final StoredRecord secrets;

    public SentBundles(Environment environment, CircuitSet circuits) {
        super(environment);
        this.circuits = circuits;
        this.secrets = environment.store().create((long) circuits.sizes().circuits() * secretBytes(circuits.shape()));
    }

    /** Returns the size of a circuit's seed and its tokens. */
    public static int secretBytes(CircuitKind shape) {
        return SeededCopy.SEED_BYTES + shape.tokenBytes();
    }

    /** Sends the bundles of one of the set's {@link CircuitSet#tasks}. */
    public void send(int task, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            Cursor seeds = arena.take(GateKernel.LANES, SeededCopy.SEED_BYTES)
                    .randomize(toolkit.random())
                    .cursor();
            List<SeededCopy> copies = circuits.copiesOfTask(task).stream()
                    .map(copy -> new SeededCopy(toolkit, copy, seeds.next(SeededCopy.SEED_BYTES), arena))
                    .toList();
            List<BundleMaker.Bundle> bundles = new BundleMaker(environment)
                    .make(copies, (i, offset, chunk) -> stream.send(BundleSteps.TABLES, chunk), arena);
            for (int i = 0; i < copies.size(); i++) {
                stream.send(BundleSteps.HEADER, bundles.get(i).header());
                long at = secretsAt(copies.get(i).copy());
                secrets.write(at, copies.get(i).seed());
                secrets.write(at + SeededCopy.SEED_BYTES, bundles.get(i).tokens());
            }
        }
    }

    public Buffer seeds(List<Copy> copies, Arena arena) {
        Buffer seeds = arena.take(copies.size(), SeededCopy.SEED_BYTES);
        for (int i = 0; i < copies.size(); i++) {
            secrets.read(secretsAt(copies.get(i)), seeds.item(i, SeededCopy.SEED_BYTES));
        }
        return seeds;
    }

    public SeededCopy seeded(Copy copy, Arena arena) {
        return new SeededCopy(toolkit, copy, seeds(List.of(copy), arena), arena);
    }

    public Buffer tokens(Copy copy, Arena arena) {
        return secrets.read(
                secretsAt(copy) + SeededCopy.SEED_BYTES,
                arena.take(circuits.shape().tokenBytes()));
    }

    /** Returns a pair of messages for each encoded wire. One carries its label in all the circuits, so they get one input. */
    public Buffer encodedLabelPairs(List<Copy> bucket, Arena arena) {
        int bits = circuits.shape().inputs().encodedBits();
        Buffer pair = arena.take(2 * bits, bucket.size() * Buffer.BLOCK);
        for (int i = 0; i < bucket.size(); i++) {
            try (Arena scratch = toolkit.arena()) {
                WireLabels labels = seeded(bucket.get(i), scratch).encodedLabels(garbling);
                pair.putColumn(i, bucket.size(), garbling.encodeBoth(labels, Bits.zeros(bits), scratch));
            }
        }
        return pair;
    }

    @Override
    public void close() {
        secrets.close();
    }

    private long secretsAt(Copy copy) {
        return (long) copy.index() * secretBytes(circuits.shape());
    }
}
