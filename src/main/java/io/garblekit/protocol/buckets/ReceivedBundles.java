package io.garblekit.protocol.buckets;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.commitment.KeyCommitments;
import io.garblekit.garbling.TableStream;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Hash;
import io.garblekit.protocol.common.RoleTask;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.protocol.spi.Workers;
import io.garblekit.security.CheatingException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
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
    private final byte[][] digests;

    public ReceivedBundles(Environment environment, CircuitSet circuits) {
        super(environment);
        this.circuits = circuits;
        this.shape = circuits.shape();
        this.held = new Held[circuits.sizes().circuits()];
        this.digests = new byte[held.length][];
    }

    public static long footprint(CircuitKind shape) {
        return RecordStore.footprint(shape.headerBytes()) + RecordStore.footprint(shape.tableBytes());
    }

    /** Treats every bundle alike, although the cut is known: a difference in pace would show it to the garbler. */
    public void receive(int task, Channel stream) {
        receive(circuits.copiesOfTask(task), stream, (i, piece) -> {});
    }

    /** Receives only the digests of one task's bundles. */
    public void receiveDigests(int task, Channel stream) {
        List<Copy> copies = circuits.copiesOfTask(task);
        try (Arena arena = toolkit.arena()) {
            Buffer message = stream.receive(BundleSteps.DIGESTS, arena.take(copies.size(), Hash.BYTES));
            for (int i = 0; i < copies.size(); i++) {
                digests[copies.get(i).index()] = message.item(i, Hash.BYTES).toArray();
            }
        }
    }

    /** Receives bundles after the cut. Their digests fixed them before it. */
    public void receiveDigested(List<Copy> copies, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            BundleDigests seen = new BundleDigests(toolkit, copies, arena);
            receive(copies, stream, seen::add);
            requireDigests(copies, seen.all(arena), copy -> "the evaluated " + copy + " does not match its digest");
        }
    }

    /** Does what {@link #check} does, for bundles of which only the digests have come. */
    public void checkDigests(List<Copy> checked, Buffer seeds, int task, Channel stream) {
        try (Arena arena = toolkit.arena()) {
            Buffer expected = new BundleMaker(environment)
                    .digests(seeded(checked, seeds, task, arena), (i, header, tokens) -> {}, arena);
            requireDigests(
                    Workers.laneGroup(checked, task),
                    expected,
                    copy -> "the digest of checked " + copy + " does not match its seed");
            stream.send(BundleSteps.CHECKED, arena.take(0));
        }
    }

    /**
     * Makes one task's share of the checked bundles anew from their seeds, compares every byte, and drops them. It
     * reports that to the garbler, so that a long check does not look like silence.
     */
    public void check(List<Copy> checked, Buffer seeds, int task, Channel stream) {
        List<Copy> copies = Workers.laneGroup(checked, task);
        try (Arena arena = toolkit.arena()) {

            Buffer scratch = arena.takePublic(TableStream.CHUNK);
            TableStream compare = (i, offset, expected) -> {
                Buffer received = bundle(copies.get(i)).maskedTables().view(offset, scratch.slice(0, expected.size()));
                requireEqual(received, expected, copies.get(i), "tables");
            };
            BundleMaker.Sink compareRest = (i, header, tokens) -> {
                try (Arena room = toolkit.arena()) {
                    requireEqual(header(copies.get(i), room), header, copies.get(i), "commitments");
                }
                release(copies.get(i)).close();
            };
            new BundleMaker(environment).make(seeded(checked, seeds, task, arena), compare, compareRest, arena);
            stream.send(BundleSteps.CHECKED, arena.take(0));
        }
    }

    public Buffer maskCommitments(Copy copy, Arena arena) {
        return bundle(copy)
                .header()
                .view(shape.maskCommitmentsAt(), shape.order().commitmentBytes(), arena);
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

            StoredRecord entry = StoredCopy.Entry.store(
                    environment.store(),
                    header.slice(0, shape.onlineBytes()),
                    arena.copyOf(offset.slice(0, shape.inputs().garblerBits())),
                    offlineLabels);

            Held bundle = release(copy);
            bundle.header().close();
            return environment.store().join(List.of(entry, bundle.maskedTables()));
        }
    }

    @Override
    public void close() {
        Arrays.stream(held).filter(Objects::nonNull).forEach(Held::close);
    }

    private Buffer header(Copy copy, Arena arena) {
        return bundle(copy).header().view(0, shape.headerBytes(), arena);
    }

    /** Each piece goes straight to where it is kept, if that is in memory. */
    private void receive(List<Copy> copies, Channel stream, BiConsumer<Integer, Buffer> eachPiece) {
        RecordStore store = environment.store();
        for (Copy copy : copies) {
            held[copy.index()] =
                    new Held(store.createPublic(shape.headerBytes()), store.createPublic(shape.tableBytes()));
        }
        try (Arena arena = toolkit.arena()) {
            TableStream keep = (i, offset, room) -> bundle(copies.get(i))
                    .maskedTables()
                    .fill(offset, room, tables -> eachPiece.accept(i, stream.receive(BundleSteps.TABLES, tables)));
            keep.transferAll(shape.circuit(), copies.size(), arena);
            Buffer room = arena.takePublic(shape.headerBytes());
            IntStream.range(0, copies.size())
                    .forEach(i -> bundle(copies.get(i))
                            .header()
                            .fill(0, room, header -> eachPiece.accept(i, stream.receive(BundleSteps.HEADER, header))));
        }
    }

    private List<SeededCopy> seeded(List<Copy> checked, Buffer seeds, int task, Arena arena) {
        List<Copy> copies = Workers.laneGroup(checked, task);
        return IntStream.range(0, copies.size())
                .mapToObj(i -> new SeededCopy(
                        toolkit, copies.get(i), seeds.item(task * GateKernel.LANES + i, SeededCopy.SEED_BYTES), arena))
                .toList();
    }

    private void requireDigests(List<Copy> copies, Buffer found, Function<Copy, String> otherwise) {
        for (int i = 0; i < copies.size(); i++) {
            if (!Arrays.equals(
                    found.item(i, Hash.BYTES).toArray(), digests[copies.get(i).index()])) {
                throw new CheatingException(otherwise.apply(copies.get(i)));
            }
        }
    }

    private void requireEqual(Buffer received, Buffer expected, Copy copy, String part) {
        if (!toolkit.equal(received, expected)) {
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
