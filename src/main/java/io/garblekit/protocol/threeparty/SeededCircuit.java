package io.garblekit.protocol.threeparty;

import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Prg;
import io.garblekit.protocol.common.TableMask;
import java.util.List;

/**
 * Step 3: what both garblers derive from a circuit's seed. The permutation bit b of a garbler's wire is the colour of its label
 * of 0, so a label names its own position. That of a share's wire is 0, as the paper's footnote 2 allows.
 */
final class SeededCircuit {
    private static final int SALT_STREAM = HalfGates.KEY_STREAM + 1;
    private static final int MASK_STREAM = SALT_STREAM + 1;

    private final Batch batch;
    private final Layout layout;
    private final Domain domain;
    private final Arena arena;
    private final Buffer seed;
    private final Prg prg;
    private final GarblingKeys keys;
    private final Buffer salts;

    /** It lives in the arena. */
    SeededCircuit(Batch batch, long serial, Buffer seed, Arena arena) {
        this.batch = batch;
        this.layout = batch.layout();
        this.domain = batch.domainOf(serial);
        this.arena = arena;
        this.seed = seed;
        this.prg = batch.toolkit().prg(domain.child("seed"), seed, arena);
        this.keys = batch.garbling().keys(prg, layout.wires(), arena);
        this.salts = prg.take(SALT_STREAM, 2 * layout.wires() * Buffer.BLOCK, arena);
    }

    /** Returns the circuits of these executions of the batch, whose seeds come from the garblers' common generator. */
    static List<SeededCircuit> allOf(Batch batch, List<Integer> executions, Prg seeds, Arena arena) {
        return executions.stream()
                .map(execution -> {
                    Buffer seed = arena.blocks(1);
                    seeds.xorInto(0, (long) execution * Buffer.BLOCK, seed);
                    return new SeededCircuit(batch, batch.firstSerial() + execution, seed, arena);
                })
                .toList();
    }

    static Domain labelDomain(Domain circuit, int garbler) {
        return circuit.child("labels", garbler);
    }

    Buffer seed() {
        return seed;
    }

    Buffer delta() {
        return keys.inputs().delta();
    }

    GarblingKeys functionKeys() {
        Buffer zeros = layout.functionInputs(batch.toolkit(), keys.inputs().zeros(), arena);
        return new GarblingKeys(keys.hashKey(), new WireLabels(zeros, delta()));
    }

    /** Step 3(b). */
    Buffer header() {
        Buffer header = arena.take(layout.headerBytes());
        header.put(0, keys.hashKey(), 0, Buffer.BLOCK);
        for (int garbler : ThreeParty.GARBLERS) {
            try (Arena scratch = batch.toolkit().arena()) {
                Buffer labels = batch.garbling().encodeBoth(wiresOf(garbler), permutation(garbler), scratch);
                Buffer commitments = layout.commitmentsOf(garbler, header);
                Domain purpose = labelDomain(domain, garbler);
                for (int position = 0; position < 2; position++) {
                    batch.scheme()
                            .commit(
                                    purpose,
                                    labels.part(position, 2),
                                    saltsOf(garbler).part(position, 2),
                                    commitments.part(position, 2));
                }
            }
        }
        return header;
    }

    /** Step 4: for each of this garbler's wires, the label of its value and that label's salt. */
    Buffer open(Bits input, Bits share) {
        int garbler = batch.role();
        Bits values = input.append(share);
        Buffer openings = arena.take(values.length(), Layout.OPENING_BYTES);
        batch.toolkit().putColumn(openings, 0, 2, batch.garbling().encode(wiresOf(garbler), values, arena));
        batch.toolkit()
                .putColumn(
                        openings,
                        1,
                        2,
                        batch.toolkit().select(saltsOf(garbler), values.xor(permutation(garbler)), arena));
        return openings;
    }

    Buffer maskKey() {
        return prg.take(MASK_STREAM, MaskKey.BYTES, arena);
    }

    Buffer maskCommitments() {
        return MaskKey.commitTo(batch.toolkit(), domain, maskKey(), arena);
    }

    TableMask mask() {
        return MaskKey.maskOf(batch.toolkit(), domain, maskKey(), arena);
    }

    private WireLabels wiresOf(int garbler) {
        return new WireLabels(layout.partOf(garbler, keys.inputs().zeros(), Buffer.BLOCK), delta());
    }

    private Buffer saltsOf(int garbler) {
        return layout.partOf(garbler, salts, 2 * Buffer.BLOCK);
    }

    private Bits permutation(int garbler) {
        Buffer own = wiresOf(garbler).slice(0, layout.ownBits(garbler)).zeros();
        return WireLabels.coloursOf(own).append(Bits.zeros(layout.shareBits()));
    }
}
