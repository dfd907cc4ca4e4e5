package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.SentCommitment;
import io.garblekit.cutandchoose.Cut;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.protocol.buckets.BundleSteps;
import io.garblekit.protocol.buckets.CircuitKind;
import io.garblekit.protocol.buckets.CircuitSet;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.ReceivedBundles;
import io.garblekit.protocol.buckets.SeededCopy;
import io.garblekit.protocol.common.Margin;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.protocol.spi.Workers;
import java.util.ArrayList;
import java.util.List;

/** P2 in the offline stage, Figures A.1 and A.2. No real input exists yet, so no abort here can depend on one. */
final class EvaluatorOffline extends RoleTask {
    private final Batch batch;
    private final Layout layout;
    private final OtReceiver ot;
    private final ReceivedBundles main;
    private final ReceivedBundles recovery;
    private final MaskDifferences differences;

    EvaluatorOffline(Environment environment, Batch batch, OtReceiver ot) {
        super(environment);
        this.batch = batch;
        this.layout = batch.layout();
        this.ot = ot;
        this.main = new ReceivedBundles(environment, batch.main());
        this.recovery = new ReceivedBundles(environment, batch.recovery());
        this.differences = new MaskDifferences(environment, batch);
    }

    List<StoredRecord> run(Margin margin) {
        try (main;
                recovery;
                differences;
                Arena arena = toolkit.arena()) {
            // P2 commits to its cut and to the challenge w of the difference proof, and receives all bundles, or their
            // digests.
            Buffer cutSeed = arena.take(Cut.SEED_BYTES).randomize(toolkit.random());
            Bits w = Bits.random(layout.masks().splits(), toolkit.random());
            var cut = SentCommitment.send(channel, toolkit, batch.domain(), BundleSteps.CUT, cutSeed, arena);
            var challenge =
                    SentCommitment.send(channel, toolkit, batch.domain(), Steps.CHALLENGE, arena.copyOf(w), arena);
            batch.both().forEach(this::receiveBundles);

            // P2 opens the cut and checks those circuits. Then it opens w, and checks how the masks differ.
            Batch.Selection selection = batch.select(cutSeed);
            margin.openCut(() -> {
                cut.open(channel);
                Buffer mainSeeds = receiveSeeds(batch.sizes().main(), arena);
                Buffer recoverySeeds = receiveSeeds(batch.sizes().recovery(), arena);
                workers.forEach("linking the buckets", batch.executions(), differences::receiveClaims);
                check(selection, batch.main(), mainSeeds);
                check(selection, batch.recovery(), recoverySeeds);
                batch.both().stream()
                        .filter(CircuitSet::digestsPay)
                        .forEach(circuits -> receiveEvaluated(circuits, selection));

                challenge.open(channel);
                workers.forEach(
                        "verifying the links",
                        batch.executions(),
                        (execution, stream) -> differences.verify(
                                execution, selection.bucket(execution).chain(), this::bundlesOf, w, stream));
            });

            // P2 gets the labels of its random inputs y(1) and d(1) by OT.
            List<StoredRecord> records = receiveLabels(selection);
            channel.send(BundleSteps.ACCEPTED, arena.take(0));
            return records;
        }
    }

    private Buffer receiveSeeds(CutSizes sizes, Arena arena) {
        return channel.receive(BundleSteps.SEEDS, arena.take(sizes.checked(), SeededCopy.SEED_BYTES));
    }

    private void receiveBundles(CircuitSet circuits) {
        ReceivedBundles bundles = bundlesOf(circuits.shape());
        workers.forEach(
                "receiving " + circuits.shape().name() + " circuits",
                circuits.tasks(),
                circuits.digestsPay() ? bundles::receiveDigests : bundles::receive);
    }

    private void check(Batch.Selection selection, CircuitSet circuits, Buffer seeds) {
        List<Copy> checked = selection.checked(circuits.shape());
        ReceivedBundles bundles = bundlesOf(circuits.shape());
        workers.forEach(
                "checking " + circuits.shape().name() + " circuits",
                Workers.laneGroups(checked.size()),
                (task, stream) -> {
                    if (circuits.digestsPay()) {
                        bundles.checkDigests(checked, seeds, task, stream);
                    } else {
                        bundles.check(checked, seeds, task, stream);
                    }
                });
    }

    private void receiveEvaluated(CircuitSet circuits, Batch.Selection selection) {
        List<Copy> evaluated = selection.evaluated(circuits.shape());
        workers.forEach(
                "receiving the evaluated " + circuits.shape().name() + " circuits",
                Workers.laneGroups(evaluated.size()),
                (task, stream) ->
                        bundlesOf(circuits.shape()).receiveDigested(Workers.laneGroup(evaluated, task), stream));
    }

    /** The choices y(1) and d(1) are uniform; the online phase corrects them to the real y and d. */
    private List<StoredRecord> receiveLabels(Batch.Selection selection) {
        StoredRecord[] records = new StoredRecord[batch.executions()];
        for (int start = 0; start < records.length; start += layout.executionsPerExtension()) {
            int first = start;
            int count = Math.min(layout.executionsPerExtension(), records.length - first);
            Bits choices = Bits.random(count * layout.transfers(), toolkit.random());
            try (ReceiverBatch transfers = ot.extend(choices)) {
                workers.forEach("transferring labels", count, (i, stream) -> {
                    Labels labels = new Labels(transfers, choices, stream);
                    records[first + i] =
                            assemble(first + i, selection.bucket(first + i), labels, i * layout.transfers());
                });
            }
        }
        return List.of(records);
    }

    /** Where one bucket's encoded labels come from. */
    private record Labels(ReceiverBatch transfers, Bits choices, Channel stream) {}

    private StoredRecord assemble(int execution, Bucket bucket, Labels labels, int firstOt) {
        try (Arena arena = toolkit.arena()) {
            Bits choices = labels.choices().slice(firstOt, layout.transfers());
            List<Bits> offsets =
                    differences.offsets(execution, layout.main().inputs().garblerBits(), arena);
            List<Bits> recoveryOffsets = offsets.subList(bucket.main().size(), offsets.size());

            List<StoredRecord> parts = new ArrayList<>();
            parts.add(EvaluatorRecord.head(environment.store(), bucket, choices, arena));
            parts.addAll(admit(bucket.main(), offsets, labels, firstOt));
            parts.addAll(admit(
                    bucket.recovery(),
                    recoveryOffsets,
                    labels,
                    firstOt + layout.main().inputs().encodedBits()));
            return environment.store().join(parts);
        }
    }

    /** Returns the bucket's circuits of one shape, each with its verified encoded labels. */
    private List<StoredRecord> admit(List<Copy> copies, List<Bits> offsets, Labels labels, int firstOt) {
        CircuitKind shape = copies.get(0).shape();
        Bits choices = labels.choices().slice(firstOt, shape.inputs().encodedBits());
        List<StoredRecord> admitted = new ArrayList<>();
        try (Arena arena = toolkit.arena()) {
            Buffer received =
                    labels.transfers().receive(labels.stream(), firstOt, choices.length(), copies.size(), arena);
            Buffer column = arena.blocks(choices.length());
            for (int i = 0; i < copies.size(); i++) {
                toolkit.getColumn(received, i, copies.size(), column);
                admitted.add(bundlesOf(shape).admit(copies.get(i), offsets.get(i), column, choices));
            }
        }
        return admitted;
    }

    private ReceivedBundles bundlesOf(CircuitKind shape) {
        return shape.hasTokens() ? main : recovery;
    }
}
