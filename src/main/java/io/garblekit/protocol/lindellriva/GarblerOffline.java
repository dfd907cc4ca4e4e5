package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.ReceivedCommitment;
import io.garblekit.commitment.SplitCommitments;
import io.garblekit.cutandchoose.Cut;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtSender;
import io.garblekit.ot.SenderBatch;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Margin;
import io.garblekit.protocol.Workers;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.Lot;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.buckets.SentBundles;
import java.util.List;

/** P1 in the offline stage, Figures A.1 and A.2. */
final class GarblerOffline {
    private final Environment environment;
    private final Toolkit toolkit;
    private final Channel channel;
    private final Workers workers;
    private final Batch batch;
    private final Design design;
    private final OtSender ot;
    private final SentBundles main;
    private final SentBundles recovery;

    GarblerOffline(Environment environment, Batch batch, OtSender ot) {
        this.environment = environment;
        this.toolkit = environment.toolkit();
        this.channel = environment.channel();
        this.workers = environment.workers();
        this.batch = batch;
        this.design = batch.design();
        this.ot = ot;
        this.main = new SentBundles(environment, batch.main());
        this.recovery = new SentBundles(environment, batch.recovery());
    }

    List<StoredRecord> run(Margin margin) {
        try (main;
                recovery;
                Arena arena = toolkit.arena()) {
            var cut = ReceivedCommitment.receive(channel, toolkit, batch.domain(), BundleSteps.CUT, arena);
            var challenge = ReceivedCommitment.receive(channel, toolkit, batch.domain(), Steps.CHALLENGE, arena);
            workers.forEach("garbling main circuits", batch.main().tasks(), main::send);
            workers.forEach("garbling recovery circuits", batch.recovery().tasks(), recovery::send);

            margin.awaitCut();
            Batch.Selection selection = batch.select(cut.open(channel, Cut.SEED_BYTES, arena));
            channel.send(BundleSteps.SEEDS, main.seeds(selection.checked(design.main()), arena));
            channel.send(BundleSteps.SEEDS, recovery.seeds(selection.checked(design.recovery()), arena));
            forEachBucket("linking the buckets", selection, this::claimDifferences);
            awaitChecks(batch.main(), arena.take(0));
            awaitChecks(batch.recovery(), arena.take(0));

            int splits = design.masks().splits();
            Bits w = Bits.read(challenge.open(channel, Bits.bytesFor(splits), arena), splits);
            forEachBucket(
                    "proving the links",
                    selection,
                    (bucket, stream, scratch) -> openHalves(bucket, w, stream, scratch));

            List<StoredRecord> records = transferLabels(selection);
            channel.receive(BundleSteps.ACCEPTED, arena.take(0));
            return records;
        }
    }

    private void claimDifferences(Bucket bucket, Channel stream, Arena arena) {
        List<SplitCommitments.Secret> masks = splitMasks(bucket, arena);
        for (int link = 1; link < masks.size(); link++) {
            stream.send(Steps.CLAIM, design.masks().claim(masks.get(link - 1), masks.get(link), arena));
        }
    }

    private void awaitChecks(Lot lot, Buffer empty) {
        workers.forEach(
                lot.shape().name() + " circuits are being checked",
                Workers.laneTasks(lot.sizes().checked()),
                (task, stream) -> stream.receive(BundleSteps.CHECKED, empty));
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
                            firstOt + design.main().inputs().encodedBits(),
                            stream);
                    records[first + i] = store(bucket);
                });
            }
        }
        return List.of(records);
    }

    private void sendLabels(List<Copy> copies, SenderBatch transfers, int firstOt, Channel stream) {
        Copy first = copies.get(0);
        try (Arena arena = toolkit.arena()) {
            transfers.send(
                    stream,
                    firstOt,
                    first.shape().inputs().encodedBits(),
                    bundlesOf(first).encodedLabelPairs(copies, arena));
        }
    }

    private StoredRecord store(Bucket bucket) {
        StoredRecord record = environment
                .store()
                .create(GarblerRecord.bytes(
                        design, bucket.main().size(), bucket.recovery().size()));
        List<Copy> chain = bucket.chain();
        try (Arena arena = toolkit.arena()) {
            record.write(0, bucket.toBytes(arena));
            for (int link = 0; link < chain.size(); link++) {
                Copy copy = chain.get(link);
                long at = GarblerRecord.entryAt(design, bucket, link);
                record.write(at, bundlesOf(copy).seeds(List.of(copy), arena));
                record.write(at + SeededCopy.SEED_BYTES, bundlesOf(copy).tokens(copy, arena));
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
                .map(copy -> SplitMask.secretOf(design.masks(), bundlesOf(copy).seeded(copy, arena), arena))
                .toList();
    }

    private SentBundles bundlesOf(Copy copy) {
        return copy.shape().hasTokens() ? main : recovery;
    }
}
