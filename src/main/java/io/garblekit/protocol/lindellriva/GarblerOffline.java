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
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.CircuitKind;
import io.garblekit.protocol.buckets.CircuitSet;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.buckets.SentBundles;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.protocol.spi.Workers;
import java.util.List;

/** P1 in the offline stage, Figures A.1 and A.2. */
final class GarblerOffline extends RoleTask {
    private final Batch batch;
    private final Layout layout;
    private final OtSender ot;
    private final SentBundles main;
    private final SentBundles recovery;

    GarblerOffline(Environment environment, Batch batch, OtSender ot) {
        super(environment);
        this.batch = batch;
        this.layout = batch.layout();
        this.ot = ot;
        this.main = new SentBundles(environment, batch.main());
        this.recovery = new SentBundles(environment, batch.recovery());
    }

    List<StoredRecord> run(Margin margin) {
        try (main;
                recovery;
                Arena arena = toolkit.arena()) {
            // P2 commits to its cut and to the challenge of the difference proof, and P1 sends all bundles, or their
            // digests.
            var cut = ReceivedCommitment.receive(channel, toolkit, batch.domain(), BundleSteps.CUT, arena);
            var challenge = ReceivedCommitment.receive(channel, toolkit, batch.domain(), Steps.CHALLENGE, arena);
            batch.both().forEach(this::sendBundles);

            // P2 opens the cut. P1 reveals the checked seeds, and claims how the masks of each bucket differ.
            margin.awaitCut();
            Batch.Selection selection = batch.select(cut.open(channel, Cut.SEED_BYTES, arena));
            channel.send(BundleSteps.SEEDS, main.seeds(selection.checked(layout.main()), arena));
            channel.send(BundleSteps.SEEDS, recovery.seeds(selection.checked(layout.recovery()), arena));
            forEachBucket("linking the buckets", selection, this::claimDifferences);
            awaitChecks(batch.main(), arena.take(0));
            awaitChecks(batch.recovery(), arena.take(0));
            batch.both().stream()
                    .filter(CircuitSet::digestsPay)
                    .forEach(circuits -> sendEvaluated(circuits, selection));

            // P2 opens the challenge w, and P1 proves its claims.
            int splits = layout.masks().splits();
            Bits w = Bits.read(challenge.open(channel, Bits.bytesFor(splits), arena), splits);
            forEachBucket(
                    "proving the links",
                    selection,
                    (bucket, stream, scratch) -> openHalves(bucket, w, stream, scratch));

            // P2 gets the labels of its random inputs y(1) and d(1) by OT.
            List<StoredRecord> records = transferLabels(selection);
            channel.receive(BundleSteps.ACCEPTED, arena.take(0));
            return records;
        }
    }

    private void sendBundles(CircuitSet circuits) {
        SentBundles bundles = bundlesOf(circuits.shape());
        workers.forEach(
                "garbling " + circuits.shape().name() + " circuits",
                circuits.tasks(),
                circuits.digestsPay() ? bundles::sendDigests : bundles::send);
    }

    private void sendEvaluated(CircuitSet circuits, Batch.Selection selection) {
        List<Copy> evaluated = selection.evaluated(circuits.shape());
        workers.forEach(
                "sending " + circuits.shape().name() + " circuits",
                Workers.laneGroups(evaluated.size()),
                (task, stream) -> bundlesOf(circuits.shape()).sendDigested(Workers.laneGroup(evaluated, task), stream));
    }

    private void claimDifferences(Bucket bucket, Channel stream, Arena arena) {
        List<SplitCommitments.Secret> masks = splitMasks(bucket, arena);
        for (int link = 1; link < masks.size(); link++) {
            stream.send(Steps.CLAIM, layout.masks().claim(masks.get(link - 1), masks.get(link), arena));
        }
    }

    private void awaitChecks(CircuitSet circuits, Buffer empty) {
        workers.forEach(
                circuits.shape().name() + " circuits are being checked",
                Workers.laneGroups(circuits.sizes().checked()),
                (task, stream) -> stream.receive(BundleSteps.CHECKED, empty));
    }

    private void openHalves(Bucket bucket, Bits challenge, Channel stream, Arena arena) {
        for (SplitCommitments.Secret mask : splitMasks(bucket, arena)) {
            stream.send(Steps.SPLIT_OPENING, layout.masks().open(mask, challenge, arena));
        }
    }

    private List<StoredRecord> transferLabels(Batch.Selection selection) {
        StoredRecord[] records = new StoredRecord[batch.executions()];
        for (int start = 0; start < records.length; start += layout.executionsPerExtension()) {
            int first = start;
            int count = Math.min(layout.executionsPerExtension(), records.length - first);
            try (SenderBatch transfers = ot.extend(count * layout.transfers())) {
                workers.forEach("transferring labels", count, (i, stream) -> {
                    Bucket bucket = selection.bucket(first + i);
                    int firstOt = i * layout.transfers();
                    sendLabels(bucket.main(), transfers, firstOt, stream);
                    sendLabels(
                            bucket.recovery(),
                            transfers,
                            firstOt + layout.main().inputs().encodedBits(),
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
                    bundlesOf(first.shape()).encodedLabelPairs(copies, arena));
        }
    }

    private StoredRecord store(Bucket bucket) {
        StoredRecord record = environment
                .store()
                .create(GarblerRecord.bytes(
                        layout, bucket.main().size(), bucket.recovery().size()));
        List<Copy> chain = bucket.chain();
        try (Arena arena = toolkit.arena()) {
            record.write(0, bucket.toBytes(arena));
            for (int link = 0; link < chain.size(); link++) {
                Copy copy = chain.get(link);
                long at = GarblerRecord.entryAt(layout, bucket, link);
                record.write(at, bundlesOf(copy.shape()).seeds(List.of(copy), arena));
                record.write(at + SeededCopy.SEED_BYTES, bundlesOf(copy.shape()).tokens(copy, arena));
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
                .map(copy -> SplitMask.secretOf(
                        layout.masks(), bundlesOf(copy.shape()).seeded(copy, arena), arena))
                .toList();
    }

    private SentBundles bundlesOf(CircuitKind shape) {
        return shape.hasTokens() ? main : recovery;
    }
}
