package io.garblekit.protocol.dualex;

import io.garblekit.channel.Channel;
import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.ot.ReceiverBatch;
import io.garblekit.ot.SenderBatch;
import io.garblekit.protocol.buckets.InputLayout;
import io.garblekit.protocol.common.OtBatches;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The end of the setup stage: each bucket gets its offline inputs, its output labels and the OTs of its PSI. */
final class Bucketing extends RoleTask {
    private final Batch.Selection selection;
    private final Layout layout;
    private final int role;
    private final CutSizes sizes;
    private final OtPair ots;
    private final UncutCircuits held;
    private final int psiTransfers;

    Bucketing(Environment environment, Batch.Selection selection, OtPair ots, UncutCircuits held) {
        super(environment);
        this.selection = selection;
        this.layout = selection.batch().layout();
        this.role = environment.role();
        this.sizes = selection.batch().sizes();
        this.ots = ots;
        this.held = held;
        this.psiTransfers = layout.security().reconciliation(sizes.bucket()).transfers();
    }

    /** Returns one record for each execution. */
    List<StoredRecord> run() {
        List<StoredRecord> records = new ArrayList<>();
        while (records.size() < sizes.executions()) {
            int end = Math.min(sizes.executions(), records.size() + OtBatches.perExtension(psiTransfers));
            records.addAll(fill(IntStream.range(records.size(), end)
                    .mapToObj(selection::bucket)
                    .toList()));
        }
        return records;
    }

    private List<StoredRecord> fill(List<Bucket> buckets) {
        int count = buckets.size();
        Costs costs = new Costs(layout, sizes);
        Bits[][] differences = new Bits[count][];
        ots.duplex()
                .exchange(
                        count,
                        costs.differenceBytes(role),
                        (i, stream) -> sendDifferences(buckets.get(i), stream),
                        (i, stream) -> differences[i] = receiveDifferences(stream));

        StoredRecord[] own = new StoredRecord[count];
        StoredRecord[] peers = new StoredRecord[count];
        try (OtPair.Batches psi =
                ots.extend(count * psiTransfers, Bits.random(count * psiTransfers, toolkit.random()))) {
            ots.duplex()
                    .exchange(
                            "filling the buckets",
                            count,
                            costs.deliveryBytes(role),
                            (i, stream) -> own[i] = deliver(
                                    buckets.get(i), List.of(differences[i]), psi.sent(), i * psiTransfers, stream),
                            (i, stream) -> peers[i] = accept(
                                    buckets.get(i), List.of(differences[i]), psi.received(), i * psiTransfers, stream));
        }
        return IntStream.range(0, count)
                .mapToObj(i -> environment.store().join(List.of(own[i], peers[i])))
                .toList();
    }

    /** δ_1 is zero, and is not sent. */
    private void sendDifferences(Bucket bucket, Channel stream) {
        List<Bits> differences = held.receivedOts().differences(bucket);
        int bytes = Bits.bytesFor(layout.orderOf(role).transfers());
        try (Arena arena = toolkit.arena()) {
            Buffer message = arena.take(bucket.size() - 1, bytes);
            for (int j = 1; j < bucket.size(); j++) {
                differences.get(j).writeTo(message.item(j - 1, bytes));
            }
            stream.send(Steps.DIFFERENCES, message);
        }
    }

    private Bits[] receiveDifferences(Channel stream) {
        int bits = layout.orderOf(1 - role).transfers();
        int bytes = Bits.bytesFor(bits);
        try (Arena arena = toolkit.arena()) {
            Buffer all = arena.take(sizes.bucket(), bytes);
            stream.receive(Steps.DIFFERENCES, all.slice(bytes, all.size() - bytes));
            return IntStream.range(0, sizes.bucket())
                    .mapToObj(j -> Bits.read(all.item(j, bytes), bits))
                    .toArray(Bits[]::new);
        }
    }

    private StoredRecord deliver(Bucket bucket, List<Bits> differences, SenderBatch psi, int firstOt, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            held.sentOts()
                    .sendAggregated(bucket, differences, held.sent().encodedLabelPairs(bucket.own(), arena), stream);
            stream.send(Steps.RANDOM_LABELS, randomLabels(bucket, arena));

            Buffer labelSeed = arena.blocks(1).randomize(toolkit.random());
            Buffer translations = roomForTranslations(bucket, arena);
            new Translations(toolkit, bucket, role, translations).write(labelSeed, held.sent());
            stream.send(Steps.TRANSLATIONS, translations);

            Buffer psiState = layout.psi().prepareSender(bucket.psi(role, toolkit), psi, firstOt, stream, arena);
            return ExecutionRecord.ownPart(
                    environment.store(), bucket, labelSeed, held.sent().seeds(bucket.own(), arena), psiState, arena);
        }
    }

    private StoredRecord accept(Bucket bucket, List<Bits> differences, ReceiverBatch psi, int firstOt, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            List<StoredRecord> circuits = admitCircuits(bucket, differences, stream, arena);
            Buffer translations = stream.receive(Steps.TRANSLATIONS, roomForTranslations(bucket, arena));
            Buffer psiState =
                    layout.psi().prepareReceiver(bucket.psi(bucket.peer(), toolkit), psi, firstOt, stream, arena);
            return ExecutionRecord.peersPart(environment.store(), translations, psiState, circuits);
        }
    }

    /** This party's random bits are the end of M·c_1, which is what the OTs give it in the peer's circuits. */
    private Buffer randomLabels(Bucket bucket, Arena arena) {
        InputLayout inputs = layout.garbledBy(role).inputs();
        Buffer labels = arena.take(bucket.size(), inputs.randomBits() * Buffer.BLOCK);
        if (inputs.randomBits() > 0) {
            Bits values = held.sent()
                    .seeded(bucket.own().get(0), arena)
                    .mask()
                    .slice(inputs.garblerBits(), inputs.randomBits());
            for (int j = 0; j < bucket.size(); j++) {
                try (Arena scratch = toolkit.arena()) {
                    WireLabels wires =
                            held.sent().seeded(bucket.own().get(j), scratch).randomLabels(garbling);
                    labels.part(j, bucket.size()).copyFrom(garbling.encode(wires, values, scratch));
                }
            }
        }
        return labels;
    }

    /** In every circuit this party gets r = c_1, and the peer must open its own labels at M·δ_j. */
    private List<StoredRecord> admitCircuits(Bucket bucket, List<Bits> differences, Channel stream, Arena arena) {
        InputLayout inputs = layout.garbledBy(bucket.peer()).inputs();
        int size = bucket.size();
        Bits choices = held.receivedOts().choicesOf(bucket.own().get(0));
        Buffer encoded = held.receivedOts().receiveAggregated(bucket, choices, stream, arena);
        Buffer random = stream.receive(Steps.RANDOM_LABELS, arena.take(size, inputs.randomBits() * Buffer.BLOCK));

        List<StoredRecord> circuits = new ArrayList<>();
        Buffer labels = arena.blocks(inputs.offlineBits());
        for (int j = 0; j < size; j++) {
            Cursor wires = labels.cursor();
            wires.next(inputs.randomBits() * Buffer.BLOCK).copyFrom(random.part(j, size));
            toolkit.getColumn(encoded, j, size, wires.rest());
            Bits offset = layout.orderOf(bucket.peer()).encoding().decode(differences.get(j));
            circuits.add(held.received().admit(bucket.peers().get(j), offset, labels, choices));
        }
        return circuits;
    }

    private static Buffer roomForTranslations(Bucket bucket, Arena arena) {
        return arena.take(Math.toIntExact(Translations.bytes(bucket.outputBits(), bucket.size())));
    }
}
