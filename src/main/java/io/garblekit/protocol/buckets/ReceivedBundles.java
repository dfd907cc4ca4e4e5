package io.garblekit.protocol.buckets;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.garbling.TableStream;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.protocol.spi.Workers;
import io.garblekit.security.CheatingException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The evaluator's side of a set of circuits: it holds each bundle between its arrival and its check or bucket. */
public final class ReceivedBundles extends RoleTask implements AutoCloseable {
    private record Held(StoredRecord header, StoredRecord maskedTables) {
        void close() {
            header.close();
            maskedTables.close();
        }
    }

    private final CircuitSet circuits;
    private final CircuitKind shape;
    private final @Nullable Held[] held;

    public ReceivedBundles(Environment environment, CircuitSet circuits) {
        super(environment);
        this.circuits = circuits;
        this.shape = circuits.shape();
        this.held = new Held[circuits.sizes().circuits()];
    }

    public static long footprint(CircuitKind shape) {
        return RecordStore.footprint(shape.headerBytes()) + RecordStore.footprint(shape.tableBytes());
    }

    /** Treats every bundle alike, although the cut is known: a difference in pace would show it to the garbler. */
    public void receive(int task, Channel stream) {
        List<Copy> copies = circuits.copiesOfTask(task);
        RecordStore store = environment.store();
        for (Copy copy : copies) {
            held[copy.index()] =
                    new Held(store.createPublic(shape.headerBytes()), store.createPublic(shape.tableBytes()));
        }
        try (Arena arena = toolkit.arena()) {
            TableStream keep = (i, offset, chunk) ->
                    bundle(copies.get(i)).maskedTables().write(offset, stream.receive(BundleSteps.TABLES, chunk));
            keep.transferAll(shape.circuit(), copies.size(), arena);
            Buffer header = arena.take(shape.headerBytes());
            copies.forEach(copy -> bundle(copy).header().write(0, stream.receive(BundleSteps.HEADER, header)));
        }
    }

    /**
     * Makes one task's share of the checked bundles anew from their seeds, compares every byte, and drops them. It
     * reports that to the garbler, so that a long check does not look like silence.
     */
    public void check(List<Copy> checked, Buffer seeds, int task, Channel stream) {
        List<Copy> copies = Workers.laneGroup(checked, task);
        try (Arena arena = toolkit.arena()) {
            List<SeededCopy> seeded = IntStream.range(0, copies.size())
                    .mapToObj(i -> new SeededCopy(
                            toolkit,
                            copies.get(i),
                            seeds.item(task * GateKernel.LANES + i, SeededCopy.SEED_BYTES),
                            arena))
                    .toList();
            Buffer scratch = arena.takePublic(TableStream.CHUNK);
            TableStream compare = (i, offset, expected) -> {
                Buffer received = bundle(copies.get(i)).maskedTables().read(offset, scratch.slice(0, expected.size()));
                requireEqual(received, expected, copies.get(i), "tables");
            };
            List<BundleMaker.Bundle> bundles = new BundleMaker(environment).make(seeded, compare, arena);
            for (int i = 0; i < copies.size(); i++) {
                requireEqual(header(copies.get(i), arena), bundles.get(i).header(), copies.get(i), "commitments");
                release(copies.get(i)).close();
            }
            stream.send(BundleSteps.CHECKED, arena.take(0));
        }
    }

    public Buffer maskCommitments(Copy copy, Arena arena) {
        return bundle(copy)
                .header()
                .read(shape.maskCommitmentsAt(), arena.take(shape.order().commitmentBytes()));
    }

    /**
     * Checks the labels that a circuit gets offline, and gives it up to its execution, as a {@link StoredCopy}. The offset is
     * the proved XOR of its mask with that of the bucket's first circuit, and {@code encoded} has the evaluator's choices in
     * the OTs.
     */
    public StoredRecord admit(Copy copy, Bits offset, Buffer offlineLabels, Bits encoded) {
        try (Arena arena = toolkit.arena()) {
            Buffer header = header(copy, arena);
            Buffer chosen = toolkit.select(
                    shape.offline(header).labelCommitments(), shape.inputs().offlinePositions(offset, encoded), arena);
            CheatingException.unless(
                    new KeyCommitments(toolkit).verify(copy.offlineLabelDomain(), offlineLabels, chosen),
                    "a label from an OT, or of a pad, does not match its commitment");

            Buffer bytes = arena.take(StoredCopy.Entry.bytes(shape));
            StoredCopy.Entry entry = StoredCopy.Entry.in(bytes, shape);
            entry.onlineHeader().copyFrom(header.slice(0, shape.onlineBytes()));
            offset.slice(0, shape.inputs().garblerBits()).writeTo(entry.offset());
            entry.offlineLabels().copyFrom(offlineLabels);

            Held bundle = release(copy);
            bundle.header().close();
            return environment.store().join(List.of(environment.store().create(bytes), bundle.maskedTables()));
        }
    }

    @Override
    public void close() {
        Arrays.stream(held).filter(Objects::nonNull).forEach(Held::close);
    }

    private Buffer header(Copy copy, Arena arena) {
        return bundle(copy).header().read(0, arena.take(shape.headerBytes()));
    }

    /** Nothing of a checked circuit is secret, so the comparison may stop early. */
    private static void requireEqual(Buffer received, Buffer expected, Copy copy, String part) {
        if (!received.nio().equals(expected.nio())) {
            throw new CheatingException("the " + part + " of checked " + copy + " do not match its seed");
        }
    }

    private Held bundle(Copy copy) {
        return requireNonNull(held[copy.index()]);
    }

    private Held release(Copy copy) {
        Held bundle = bundle(copy);
        held[copy.index()] = null;
        return bundle;
    }
}
