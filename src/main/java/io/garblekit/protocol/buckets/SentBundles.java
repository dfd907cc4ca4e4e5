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
            send(draw(task, arena), stream, arena);
        }
    }

    /** Sends only the digests of one task's bundles. */
    public void sendDigests(int task, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            List<SeededCopy> copies = draw(task, arena);
            BundleMaker.Sink keep = (i, header, tokens) -> keepTokens(copies.get(i), tokens);
            stream.send(BundleSteps.DIGESTS, new BundleMaker(environment).digests(copies, keep, arena));
        }
    }

    /** Makes bundles again whose digests have been sent, and sends them whole. */
    public void sendDigested(List<Copy> copies, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            send(copies.stream().map(copy -> seeded(copy, arena)).toList(), stream, arena);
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
                toolkit.putColumn(pair, i, bucket.size(), garbling.encodeBoth(labels, Bits.zeros(bits), scratch));
            }
        }
        return pair;
    }

    @Override
    public void close() {
        secrets.close();
    }

    private List<SeededCopy> draw(int task, Arena arena) {
        Cursor seeds = arena.take(GateKernel.LANES, SeededCopy.SEED_BYTES)
                .randomize(toolkit.random())
                .cursor();
        List<SeededCopy> copies = circuits.copiesOfTask(task).stream()
                .map(copy -> new SeededCopy(toolkit, copy, seeds.next(SeededCopy.SEED_BYTES), arena))
                .toList();
        copies.forEach(copy -> secrets.write(secretsAt(copy.copy()), copy.seed()));
        return copies;
    }

    private void send(List<SeededCopy> copies, Channel stream, Arena arena) {
        BundleMaker.Sink rest = (i, header, tokens) -> {
            stream.send(BundleSteps.HEADER, header);
            keepTokens(copies.get(i), tokens);
        };
        new BundleMaker(environment)
                .make(copies, (i, offset, chunk) -> stream.send(BundleSteps.TABLES, chunk), rest, arena);
    }

    private void keepTokens(SeededCopy copy, Buffer tokens) {
        secrets.write(secretsAt(copy.copy()) + SeededCopy.SEED_BYTES, tokens);
    }

    private long secretsAt(Copy copy) {
        return (long) copy.index() * secretBytes(circuits.shape());
    }
}
