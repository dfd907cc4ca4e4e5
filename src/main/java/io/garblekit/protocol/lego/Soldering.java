package io.garblekit.protocol.lego;

import io.garblekit.kernel.LegoKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Steps 11 and 12: solders the components that survived into buckets, and adds those to the stock. */
final class Soldering {
    private static final int GATE_TRAYS_PER_TASK = 4;

    /** The evaluator gathers components in units of two blocks. */
    private static final int UNIT = 2 * Buffer.BLOCK;

    private final PartyState party;
    private final Slab slab;
    private final SlabSizes sizes;
    private final int firstAuthenticator;
    private final Slab.Cut cut;
    private final @Nullable Received received;
    private final StoredRecord[] heads;
    private final StoredRecord[] buckets;
    private final StoredRecord[] inputs;

    /** What only the evaluator has: all gates, then all authenticators; its OTs; and the bits of VerLeak. */
    record Received(Buffer components, Buffer strings, Bits choices, Bits lowestBits) {}

    /** Some buckets of one kind, which take their components from these places among the survivors. */
    private record Group(
            int count, int gates, int authenticators, int firstGate, int firstAuthenticator, boolean forInputs) {
        /** An input bucket has all input wires soldered together, and needs no outputs. */
        int soldersEach() {
            return (forInputs ? 2 * gates - 1 : 3 * (gates - 1)) + authenticators;
        }

        int bytesEach() {
            return gates * Components.GATE_BYTES + authenticators * Components.AUTHENTICATOR_BYTES;
        }
    }

    Soldering(PartyState party, Slab slab, Slab.Cut cut, @Nullable Received received) {
        this.party = party;
        this.slab = slab;
        this.sizes = slab.sizes;
        this.firstAuthenticator = sizes.firstAuthenticator();
        this.cut = cut;
        this.received = received;
        this.heads = new StoredRecord[sizes.andGates() / Trays.GATES];
        this.buckets = new StoredRecord[heads.length];
        this.inputs = new StoredRecord[sizes.inputs() / Trays.INPUTS];
    }

    static long solders(SlabSizes sizes) {
        Buckets of = sizes.buckets();
        return (long) sizes.andGates() * 4 * of.authenticators()
                + (long) sizes.inputs() * (2 * of.inputGates() - 1 + of.inputAuthenticators());
    }

    static int bucketBytes(int size) {
        return size * Components.GATE_BYTES + (size - 1) * Components.AUTHENTICATOR_BYTES;
    }

    void run() {
        int gateTasks = (int) Trays.needed(heads.length, GATE_TRAYS_PER_TASK);
        party.openBatch("soldering buckets", gateTasks + inputs.length, (task, open) -> {
            try (Arena arena = party.toolkit().arena()) {
                if (task < gateTasks) {
                    solderGates(task * GATE_TRAYS_PER_TASK, open, arena);
                } else {
                    solderInputs(task - gateTasks, open, arena);
                }
            }
        });
        party.stock().addGates(sizes.buckets().gates(), List.of(heads), List.of(buckets));
        party.stock()
                .addTerminals(
                        List.of(inputs),
                        IntStream.range(0, sizes.outputs() / Trays.OUTPUTS)
                                .mapToObj(this::outputTray)
                                .toList());
    }

    private void solderGates(int firstTray, Consumer<Buffer> open, Arena arena) {
        int trays = Math.min(GATE_TRAYS_PER_TASK, heads.length - firstTray);
        int first = firstTray * Trays.GATES;
        Buckets of = sizes.buckets();
        Group group = new Group(
                trays * Trays.GATES,
                of.gates(),
                of.authenticators(),
                first * of.gates(),
                first * of.authenticators(),
                false);
        Buffer soldered = solder(group, open, arena);
        if (heads[firstTray] == null) {
            int[] wires = new int[3 * group.count()];
            Arrays.setAll(wires, at -> 3 * gate(group, at / 3, 0) + at % 3);
            Buffer items = slab.gather(arena, wires);
            for (int tray = 0; tray < trays; tray++) {
                heads[firstTray + tray] = party.store().create(items.part(tray, trays));
                buckets[firstTray + tray] = party.store().createPublic(soldered.size() / trays);
                buckets[firstTray + tray].write(0, soldered.part(tray, trays));
            }
        }
    }

    private void solderInputs(int tray, Consumer<Buffer> open, Arena arena) {
        int first = tray * Trays.INPUTS;
        Buckets of = sizes.buckets();
        Group group = new Group(
                Trays.INPUTS,
                of.inputGates(),
                of.inputAuthenticators(),
                sizes.andGates() * of.gates() + first * of.inputGates(),
                sizes.andGates() * of.authenticators() + first * of.inputAuthenticators(),
                true);
        Buffer soldered = solder(group, open, arena);
        if (inputs[tray] == null) {
            Buffer wires = slab.gather(
                    arena,
                    IntStream.range(0, Trays.INPUTS)
                            .map(unit -> 3 * gate(group, unit, 0))
                            .toArray());
            InputTray contents = InputTray.create(party.code(), received == null ? null : of, arena);
            contents.wires().copyFrom(wires);
            contents.transfers().copyFrom(slab.range(sizes.firstTransfer() + first, Trays.INPUTS));
            if (received != null) {
                contents.fill(
                        received.strings().slice(first * Buffer.BLOCK, Trays.INPUTS * Buffer.BLOCK),
                        received.choices().slice(first, Trays.INPUTS),
                        soldered);
            }
            inputs[tray] = party.store().create(contents.bytes());
        }
    }

    /** Returns the commitments to the blinders v, then their lowest bits. */
    private StoredRecord outputTray(int tray) {
        int first = tray * Trays.OUTPUTS;
        Bits lowest = received == null
                ? Bits.zeros(Trays.OUTPUTS)
                : received.lowestBits().slice(sizes.transfers() + first, Trays.OUTPUTS);
        return party.store()
                .create(
                        slab.range(sizes.firstOutput() + first, Trays.OUTPUTS),
                        slab.arena().copyOf(lowest));
    }

    /** Opens the group's solders, and returns the evaluator's buckets with those in place. */
    private Buffer solder(Group group, Consumer<Buffer> open, Arena arena) {
        Solders solders = new Solders(group.count() * group.soldersEach());
        for (int unit = 0; unit < group.count(); unit++) {
            listSolders(group, unit, solders);
        }
        Buffer items = slab.gather(arena, solders.wires, solders.headWires);
        open.accept(items);
        if (received == null) {
            return arena.take(0);
        }
        Buffer soldered = party.toolkit()
                .xorGathered(arena.take(group.count(), group.bytesEach()), received.components(), units(group));
        int itemBytes = party.code().itemBytes();
        for (int i = 0; i < solders.count; i++) {
            for (int half = 0; half < Buffer.BLOCK; half += Long.BYTES) {
                int at = solders.blocks[i] * Buffer.BLOCK + half;
                soldered.putLong(at, soldered.getLong(at) ^ items.getLong(i * itemBytes + half));
            }
        }
        return soldered;
    }

    private void listSolders(Group group, int unit, Solders solders) {
        int head = 3 * gate(group, unit, 0);
        int block = unit * (group.bytesEach() / Buffer.BLOCK);
        for (int j = 0; j < group.gates(); j++, block += LegoKernel.GATE_BLOCKS) {
            int left = 3 * gate(group, unit, j);
            if (j > 0) {
                solders.add(left, head, block + Components.LEFT);
            }
            if (group.forInputs()) {
                solders.add(left + 1, head, block + Components.RIGHT);
            } else if (j > 0) {
                solders.add(left + 1, head + 1, block + Components.RIGHT);
                solders.add(left + 2, head + 2, block + Components.SHIFT);
            }
        }
        for (int a = 0; a < group.authenticators(); a++, block += LegoKernel.AUTHENTICATOR_BLOCKS) {
            solders.add(
                    firstAuthenticator + authenticator(group, unit, a),
                    group.forInputs() ? head : head + 2,
                    block + Components.SOLDER);
        }
    }

    private int[] units(Group group) {
        int gateUnits = Components.GATE_BYTES / UNIT;
        int authenticatorUnits = Components.AUTHENTICATOR_BYTES / UNIT;
        int afterGates = sizes.gates() * gateUnits;
        int[] units = new int[group.count() * group.bytesEach() / UNIT];
        int at = 0;
        for (int unit = 0; unit < group.count(); unit++) {
            for (int part = 0; part < group.gates() * gateUnits; part++) {
                units[at++] = gate(group, unit, part / gateUnits) * gateUnits + part % gateUnits;
            }
            for (int part = 0; part < group.authenticators() * authenticatorUnits; part++) {
                units[at++] = afterGates
                        + authenticator(group, unit, part / authenticatorUnits) * authenticatorUnits
                        + part % authenticatorUnits;
            }
        }
        return units;
    }

    private int gate(Group group, int unit, int j) {
        return cut.gates().survivor(group.firstGate() + unit * group.gates() + j);
    }

    private int authenticator(Group group, int unit, int a) {
        return cut.authenticators().survivor(group.firstAuthenticator() + unit * group.authenticators() + a);
    }

    /** For each solder, the two commitments whose XOR it is, and the block of the buckets that it is added to. */
    private static final class Solders {
        final int[] wires;
        final int[] headWires;
        final int[] blocks;
        int count;

        Solders(int capacity) {
            this.wires = new int[capacity];
            this.headWires = new int[capacity];
            this.blocks = new int[capacity];
        }

        void add(int wire, int headWire, int block) {
            wires[count] = wire;
            headWires[count] = headWire;
            blocks[count++] = block;
        }
    }
}
