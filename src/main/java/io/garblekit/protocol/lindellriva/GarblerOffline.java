package io.garblekit.protocol.lindellriva;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.ReceivedCommitment;
import io.garblekit.commitment.SplitCommitments;
import io.garblekit.cutandchoose.Cut;
import io.garblekit.garbling.WireLabels;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.SenderBatch;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Workers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** P1 in the offline stage, Figures A.1 and A.2. */
final class GarblerOffline {
    private final Environment environment;
    private final Toolkit toolkit;
    private final Channel channel;
    private final Workers workers;
    private final Batch batch;
    private final Design design;
    private final OtSender ot;
    /** For each shape by name, the seed and tokens of every circuit. */
    private final Map<String, StoredRecord> uncut = new HashMap<>();

    GarblerOffline(Environment environment, Batch batch, OtSender ot) {
        this.environment = environment;
        this.toolkit = environment.toolkit();
        this.channel = environment.channel();
        this.workers = environment.workers();
        this.batch = batch;
        this.design = batch.design();
        this.ot = ot;
    }

    List<StoredRecord> run() {
        try (Arena arena = toolkit.arena()) {
            var cut = ReceivedCommitment.receive(channel, toolkit, batch.domain(), Steps.CUT, arena);
            var challenge = ReceivedCommitment.receive(channel, toolkit, batch.domain(), Steps.CHALLENGE, arena);
            batch.shapes().forEach(this::sendBundles);

            Batch.Selection selection = batch.select(cut.open(channel, Cut.SEED_BYTES, arena));
            batch.shapes().forEach(shape -> revealSeeds(selection.checked(shape), arena));
            forEachBucket("linking the buckets", selection, this::claimDifferences);
            batch.shapes().forEach(shape -> awaitChecks(shape, arena.take(0)));

            int splits = design.masks().splits();
            Bits w = Bits.read(challenge.open(channel, Bits.bytesFor(splits), arena), splits);
            forEachBucket(
                    "proving the links",
                    selection,
                    (bucket, stream, scratch) -> openHalves(bucket, w, stream, scratch));

            List<StoredRecord> records = transferLabels(selection);
            channel.receive(Steps.ACCEPTED, arena.take(0));
            return records;
        } finally {
            uncut.values().forEach(StoredRecord::close);
        }
    }

    private void sendBundles(Shape shape) {
        int circuits = batch.sizesOf(shape).circuits();
        StoredRecord secrets = environment.store().create((long) circuits * GarblerRecord.entryBytes(shape));
        uncut.put(shape.name(), secrets);
        BundleMaker maker = new BundleMaker(environment, design);
        workers.forEach("garbling " + shape.name() + " circuits", Workers.laneTasks(circuits), (task, stream) -> {
            try (Arena arena = toolkit.arena()) {
                Cursor seeds = arena.take(Kernel.LANES, SeededCopy.SEED_BYTES)
                        .randomize(toolkit.random())
                        .cursor();
                List<SeededCopy> copies = batch.laneCopies(shape, task).stream()
                        .map(copy -> new SeededCopy(toolkit, copy, seeds.next(SeededCopy.SEED_BYTES), arena))
                        .toList();
                List<BundleMaker.Bundle> bundles =
                        maker.make(copies, (i, offset, chunk) -> stream.send(Steps.TABLES, chunk), arena);
                for (int i = 0; i < copies.size(); i++) {
                    stream.send(Steps.HEADER, bundles.get(i).header());
                    long at = entryAt(copies.get(i).copy());
                    secrets.write(at, copies.get(i).seed());
                    secrets.write(at + SeededCopy.SEED_BYTES, bundles.get(i).tokens());
                }
            }
        });
    }

    private void revealSeeds(List<Copy> checked, Arena arena) {
        Buffer seeds = arena.take(checked.size(), SeededCopy.SEED_BYTES);
        for (int i = 0; i < checked.size(); i++) {
            readEntry(checked.get(i), seeds.item(i, SeededCopy.SEED_BYTES));
        }
        channel.send(Steps.SEEDS, seeds);
    }

    private void claimDifferences(Bucket bucket, Channel stream, Arena arena) {
        List<SplitCommitments.Secret> masks = splitMasks(bucket, arena);
        for (int link = 1; link < masks.size(); link++) {
            stream.send(Steps.CLAIM, design.masks().claim(masks.get(link - 1), masks.get(link), arena));
        }
    }

    private void awaitChecks(Shape shape, Buffer empty) {
        workers.forEach(
                shape.name() + " circuits are being checked",
                Workers.laneTasks(batch.sizesOf(shape).checked()),
                (task, stream) -> stream.receive(Steps.CHECKED, empty));
    }

    private void openHalves(Bucket bucket, Bits challenge, Channel stream, Arena arena) {
        for (SplitCommitments.Secret mask : splitMasks(bucket, arena)) {
            stream.send(Steps.SPLIT_OPENING, design.masks().open(mask, challenge, arena));
        }
    }

    private List<StoredRecord> transferLabels(Batch.Selection selection) {
        StoredRecord[] records = new StoredRecord[batch.executions()];
        for (int start = 0; start < records.length; start += design.executionsPerExtension()) {
            int first = start;
            int count = Math.min(design.executionsPerExtension(), records.length - first);
            try (SenderBatch transfers = ot.extend(count * design.transfers())) {
                workers.forEach("transferring labels", count, (i, stream) -> {
                    Bucket bucket = selection.bucket(first + i);
                    int firstOt = i * design.transfers();
                    sendLabels(bucket.main(), transfers, firstOt, stream);
                    sendLabels(
                            bucket.recovery(),
                            transfers,
                            firstOt + design.main().encodedBits(),
                            stream);
                    records[first + i] = store(bucket);
                });
            }
        }
        return List.of(records);
    }

    /** One OT for each encoded bit carries that wire's label in all the circuits, so that they get the same input. */
    private void sendLabels(List<Copy> copies, SenderBatch transfers, int firstOt, Channel stream) {
        int bits = copies.get(0).shape().encodedBits();
        try (Arena arena = toolkit.arena()) {
            Buffer pair = arena.take(2 * bits, copies.size() * Buffer.BLOCK);
            for (int i = 0; i < copies.size(); i++) {
                try (Arena scratch = toolkit.arena()) {
                    WireLabels labels = seeded(copies.get(i), scratch).encodedLabels(environment.garbling());
                    pair.putColumn(
                            i, copies.size(), environment.garbling().encodeBoth(labels, Bits.zeros(bits), scratch));
                }
            }
            transfers.send(stream, firstOt, bits, pair);
        }
    }

    private StoredRecord store(Bucket bucket) {
        StoredRecord record = environment
                .store()
                .create(GarblerRecord.bytes(
                        design, bucket.main().size(), bucket.recovery().size()));
        List<Copy> chain = bucket.chain();
        try (Arena arena = toolkit.arena()) {
            bucket.writeTo(record, arena);
            for (int link = 0; link < chain.size(); link++) {
                Buffer entry = readEntry(
                        chain.get(link),
                        arena.take(GarblerRecord.entryBytes(chain.get(link).shape())));
                record.write(GarblerRecord.entryAt(design, bucket, link), entry);
            }
        }
        return record;
    }

    private interface BucketStep {
        void run(Bucket bucket, Channel stream, Arena arena);
    }

    private void forEachBucket(String stage, Batch.Selection selection, BucketStep step) {
        workers.forEach(stage, batch.executions(), (execution, stream) -> {
            try (Arena arena = toolkit.arena()) {
                step.run(selection.bucket(execution), stream, arena);
            }
        });
    }

    private List<SplitCommitments.Secret> splitMasks(Bucket bucket, Arena arena) {
        return bucket.chain().stream()
                .map(copy -> seeded(copy, arena).splitMask(design.masks()))
                .toList();
    }

    private SeededCopy seeded(Copy copy, Arena arena) {
        return new SeededCopy(toolkit, copy, readEntry(copy, arena.take(SeededCopy.SEED_BYTES)), arena);
    }

    private Buffer readEntry(Copy copy, Buffer target) {
        return requireNonNull(uncut.get(copy.shape().name())).read(entryAt(copy), target);
    }

    private static long entryAt(Copy copy) {
        return (long) copy.index() * GarblerRecord.entryBytes(copy.shape());
    }
}
