package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.commitment.SentCommitment;
import io.garblekit.cutandchoose.Cut;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.garbling.TableStream;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtReceiver;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Environment;
import io.garblekit.protocol.Workers;
import io.garblekit.security.CheatingException;
import io.garblekit.security.HangUpException;
import io.garblekit.security.PeerException;
import java.util.List;

/** P2 in the offline stage, Figures A.1 and A.2. No real input exists yet, so no abort here can depend on one. */
final class EvaluatorOffline {
    private final Environment environment;
    private final Toolkit toolkit;
    private final Channel channel;
    private final Workers workers;
    private final Batch batch;
    private final Design design;
    private final OtReceiver ot;
    private final ReceivedBundles bundles;
    private final MaskDifferences differences;

    EvaluatorOffline(Environment environment, Batch batch, OtReceiver ot) {
        this.environment = environment;
        this.toolkit = environment.toolkit();
        this.channel = environment.channel();
        this.workers = environment.workers();
        this.batch = batch;
        this.design = batch.design();
        this.ot = ot;
        this.bundles = new ReceivedBundles(environment, batch);
        this.differences = new MaskDifferences(environment, batch);
    }

    List<StoredRecord> run() {
        try (bundles;
                differences;
                Arena arena = toolkit.arena()) {
            Buffer cutSeed = arena.take(Cut.SEED_BYTES).randomize(toolkit.random());
            Bits w = Bits.random(design.masks().splits(), toolkit.random());
            var cut = SentCommitment.send(channel, toolkit, batch.domain(), Steps.CUT, cutSeed, arena);
            var challenge =
                    SentCommitment.send(channel, toolkit, batch.domain(), Steps.CHALLENGE, arena.copyOf(w), arena);
            batch.shapes().forEach(bundles::receive);

            try {
                cut.open(channel);
                Batch.Selection selection = batch.select(cutSeed);
                Buffer mainSeeds = receiveSeeds(batch.sizes().main(), arena);
                Buffer recoverySeeds = receiveSeeds(batch.sizes().recovery(), arena);
                workers.forEach("linking the buckets", batch.executions(), differences::receiveClaims);
                check(selection, design.main(), mainSeeds);
                check(selection, design.recovery(), recoverySeeds);

                challenge.open(channel);
                workers.forEach(
                        "verifying the links",
                        batch.executions(),
                        (execution, stream) -> differences.verify(
                                execution, selection.bucket(execution).chain(), bundles, w, stream));

                List<StoredRecord> records = receiveLabels(selection);
                channel.send(Steps.ACCEPTED, arena.take(0));
                return records;
            } catch (PeerException e) {
                throw new HangUpException(Steps.CUT, e);
            }
        }
    }

    private Buffer receiveSeeds(CutSizes sizes, Arena arena) {
        return channel.receive(Steps.SEEDS, arena.take(sizes.checked(), SeededCopy.SEED_BYTES));
    }

    /** Reports each finished set, so that a long check does not look like silence. */
    private void check(Batch.Selection selection, Shape shape, Buffer seeds) {
        List<Copy> checked = selection.checked(shape);
        workers.forEach("checking " + shape.name() + " circuits", Workers.laneTasks(checked.size()), (task, stream) -> {
            List<Copy> copies = Workers.laneItems(checked, task);
            int first = task * Kernel.LANES * SeededCopy.SEED_BYTES;
            bundles.check(copies, seeds.slice(first, copies.size() * SeededCopy.SEED_BYTES));
            stream.send(Steps.CHECKED, seeds.slice(0, 0));
        });
    }

    /** The choices y(1) and d(1) are uniform; the online phase corrects them to the real y and d. */
    private List<StoredRecord> receiveLabels(Batch.Selection selection) {
        StoredRecord[] records = new StoredRecord[batch.executions()];
        for (int start = 0; start < records.length; start += design.executionsPerExtension()) {
            int first = start;
            int count = Math.min(design.executionsPerExtension(), records.length - first);
            Bits choices = Bits.random(count * design.transfers(), toolkit.random());
            try (ReceiverBatch transfers = ot.extend(choices)) {
                workers.forEach("transferring labels", count, (i, stream) -> {
                    Labels labels = new Labels(transfers, choices, stream);
                    records[first + i] =
                            assemble(first + i, selection.bucket(first + i), labels, i * design.transfers());
                });
            }
        }
        return List.of(records);
    }

    /** Where one bucket's encoded labels come from. */
    private record Labels(ReceiverBatch transfers, Bits choices, Channel stream) {}

    private StoredRecord assemble(int execution, Bucket bucket, Labels labels, int firstOt) {
        int mainCircuits = bucket.main().size();
        StoredRecord stored = environment
                .store()
                .create(EvaluatorRecord.bytes(
                        design, mainCircuits, bucket.recovery().size()));
        EvaluatorRecord record = new EvaluatorRecord(design, bucket, stored);
        try (Arena arena = toolkit.arena()) {
            bucket.writeTo(stored, arena);
            record.writeChoices(labels.choices().slice(firstOt, design.transfers()), arena);
            List<Bits> offsets = differences.offsets(execution, design.main().garblerBits(), arena);
            moveIn(record, bucket.main(), 0, offsets, labels, firstOt);
            moveIn(
                    record,
                    bucket.recovery(),
                    mainCircuits,
                    offsets,
                    labels,
                    firstOt + design.main().encodedBits());
        }
        return stored;
    }

    /** Moves the bucket's circuits of one shape into the record, each with its verified encoded labels. */
    private void moveIn(
            EvaluatorRecord record, List<Copy> copies, int firstLink, List<Bits> offsets, Labels labels, int firstOt) {
        Shape shape = copies.get(0).shape();
        Bits choices = labels.choices().slice(firstOt, shape.encodedBits());
        try (Arena outer = toolkit.arena()) {
            Buffer received =
                    labels.transfers().receive(labels.stream(), firstOt, choices.length(), copies.size(), outer);
            for (int i = 0; i < copies.size(); i++) {
                try (Arena arena = toolkit.arena()) {
                    Copy copy = copies.get(i);
                    Buffer header = bundles.header(copy, arena);
                    Buffer bytes = arena.take(EvaluatorRecord.Entry.bytes(shape));
                    EvaluatorRecord.Entry entry = EvaluatorRecord.Entry.in(bytes, shape);
                    received.getColumn(i, copies.size(), entry.encodedLabels());
                    Buffer chosen = toolkit.select(shape.offline(header).encodedLabelCommitments(), choices, arena);
                    CheatingException.unless(
                            new KeyCommitments(toolkit)
                                    .verify(copy.encodedLabelDomain(), entry.encodedLabels(), chosen),
                            "a label from an OT does not match its commitment");
                    entry.onlineHeader().copyFrom(header.slice(0, shape.onlineBytes()));
                    offsets.get(firstLink + i).writeTo(entry.offset());
                    record.stored().write(record.entryAt(firstLink + i), bytes);
                    moveTables(copy, record.stored(), record.tablesAt(firstLink + i), arena);
                }
            }
        }
    }

    private void moveTables(Copy copy, StoredRecord target, long at, Arena arena) {
        TableStream move =
                (unused, offset, chunk) -> target.write(at + offset, bundles.readTables(copy, offset, chunk));
        move.transferAll(copy.shape().tableBytes(), 1, arena);
        bundles.drop(copy);
    }
}
