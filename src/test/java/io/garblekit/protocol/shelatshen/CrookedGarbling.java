package io.garblekit.protocol.shelatshen;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.Audit;
import io.garblekit.garbling.Chunk;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.Pass;
import io.garblekit.garbling.TableStream;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.View;
import io.garblekit.testing.Coins;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * The honest scheme, except for the faults that a script gives to chosen circuits. With one thread the garbler derives each
 * circuit's keys in order: once to commit, once to transfer, and then to garble.
 */
final class CrookedGarbling extends HalfGates {
    enum Fault {
        NONE,
        /** Computes the other function, consistently. */
        OTHER_FUNCTION,
        GARBAGE,
        /** The right colours, and so the right bits, but for some inputs on labels that the garbler never made. */
        WRONG_LABELS,
        /** Commits to and opens the other label of the garbler's first wire, under an h_π that hides it. */
        OTHER_INPUT,
        /** Commits to the garbler's first label in Γ, and opens the other one. */
        OTHER_OPENING,
        /** Commits to and transfers the labels of one bit of ȳ the wrong way round. */
        SWAPPED_TRANSFER
    }

    final Map<Integer, Fault> faults = new HashMap<>();
    final Map<Integer, byte[]> deltas = new HashMap<>();

    final Map<Integer, byte[]> zeros = new HashMap<>();

    /** The labels that evaluation started from and ended with. */
    final List<byte[]> labels = new ArrayList<>();

    final List<Bits> encoded = new ArrayList<>();
    final List<Bits> votes = new ArrayList<>();
    UnaryOperator<Bits> changeVote = UnaryOperator.identity();

    private final Toolkit toolkit;
    private final int circuits;
    private final List<UUID> hashKeys = new ArrayList<>();

    CrookedGarbling(Toolkit toolkit, int circuits) {
        super(toolkit);
        this.toolkit = toolkit;
        this.circuits = circuits;
    }

    @Override
    public GarblingKeys keys(Prg seeded, int inputBits, Arena arena) {
        GarblingKeys keys = super.keys(seeded, inputBits, arena);
        int round = hashKeys.size() / circuits;
        hashKeys.add(View.blockAt(keys.hashKey().toArray(), 0));
        deltas.put(numberOf(keys), keys.inputs().delta().toArray());
        Fault fault = faultOf(keys);
        if ((fault == Fault.OTHER_INPUT && round < 2) || (fault == Fault.OTHER_OPENING && round == 1)) {
            toolkit.xor(keys.inputs().slice(0, 1).zeros(), keys.inputs().delta());
        }
        if (fault == Fault.SWAPPED_TRANSFER && round < 2) {
            toolkit.xor(
                    keys.inputs().slice(inputBits - 1, 1).zeros(), keys.inputs().delta());
        }
        zeros.put(numberOf(keys), keys.inputs().zeros().toArray());
        return keys;
    }

    /** The duel's circuits are a single chunk. */
    @Override
    public Pass startGarbling(CompiledCircuit circuit, List<GarblingKeys> copies, Arena arena) {
        List<Buffer> allTables = new ArrayList<>();
        List<Buffer> outputs = new ArrayList<>();
        for (GarblingKeys keys : copies) {
            Fault fault = faultOf(keys);
            CompiledCircuit garbled = fault == Fault.OTHER_FUNCTION
                    ? Attack.OTHER_FUNCTION.circuit().compiled()
                    : circuit;
            TableStream sink = (copy, offset, chunk) -> allTables.add(spoil(arena.copyOf(chunk), fault));
            outputs.add(new HalfGates(toolkit)
                    .garble(garbled, List.of(keys), sink, arena)
                    .get(0)
                    .zeros());
        }
        return new Pass() {
            @Override
            public void advance(Chunk chunk, Buffer tables) {
                for (int copy = 0; copy < copies.size(); copy++) {
                    tables.item(copy, chunk.bytes()).copyFrom(allTables.get(copy));
                }
            }

            @Override
            public Buffer outputs(int copy, Arena target) {
                return target.copyOf(outputs.get(copy));
            }
        };
    }

    @Override
    public Pass startEvaluating(CompiledCircuit circuit, List<GarbledInput> copies, Arena arena) {
        copies.forEach(copy -> labels.add(copy.labels().toArray()));
        return super.startEvaluating(circuit, copies, arena);
    }

    @Override
    public Audit startAuditing(CompiledCircuit circuit, List<GarblingKeys> copies, Arena arena) {
        copies.forEach(copy -> labels.add(copy.inputs().zeros().toArray()));
        return super.startAuditing(circuit, copies, arena);
    }

    @Override
    public Bits decode(Buffer outputLabels, Bits decoding) {
        labels.add(outputLabels.toArray());
        votes.add(super.decode(outputLabels, decoding));
        return changeVote.apply(votes.get(votes.size() - 1));
    }

    @Override
    public Buffer encode(WireLabels wires, Bits values, Arena arena) {
        encoded.add(values);
        return super.encode(wires, values, arena);
    }

    private int numberOf(GarblingKeys keys) {
        return hashKeys.indexOf(View.blockAt(keys.hashKey().toArray(), 0));
    }

    private Fault faultOf(GarblingKeys keys) {
        return faults.getOrDefault(numberOf(keys), Fault.NONE);
    }

    /** The same each time, since a circuit may be garbled twice. */
    private static Buffer spoil(Buffer tables, Fault fault) {
        for (int at = 0; fault == Fault.WRONG_LABELS && at < tables.size(); at += Buffer.BLOCK) {
            tables.putByte(at + 8, tables.getByte(at + 8) ^ (at / Buffer.BLOCK % 2 + 1));
        }
        return fault == Fault.GARBAGE ? tables.copyFrom(new Coins(5).buffer(tables.size())) : tables;
    }
}
