package io.garblekit.protocol.buckets;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.TableStream;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The honest scheme, except that chosen circuits are garbled with a fault. It notes all that passes through it. */
public final class SpiedGarbling extends HalfGates {
    public enum Fault {
        NONE,
        /** Computes the other function, consistently. */
        OTHER_FUNCTION,
        /** Has random tables. */
        GARBAGE,
        /** Gives the complement of every output bit, consistently. */
        INVERTED
    }

    public final Map<String, Fault> faults = new HashMap<>();
    public final Map<String, byte[]> deltas = new HashMap<>();

    /** Each garbled circuit's input labels of 0. */
    public final Map<String, byte[]> zeros = new HashMap<>();
    /** The tables as they were before masking. */
    public final List<byte[]> tables = new ArrayList<>();
    /** The labels that evaluation started from and ended with. */
    public final List<byte[]> labels = new ArrayList<>();

    public final List<Bits> decoded = new ArrayList<>();

    private final Toolkit toolkit;
    private final List<CircuitKind> shapes;
    private final CompiledCircuit otherFunction;
    private final Map<String, Integer> garbledSoFar = new HashMap<>();

    public SpiedGarbling(Toolkit toolkit, List<CircuitKind> shapes, CircuitKind otherFunction) {
        super(toolkit);
        this.toolkit = toolkit;
        this.shapes = shapes;
        this.otherFunction = otherFunction.circuit();
    }

    public void corrupt(List<Copy> copies, Fault fault) {
        copies.forEach(copy -> faults.put(copy.toString(), fault));
    }

    /** Turns one wire's label in a message into its other one. */
    public void flipLabel(Copy copy, byte[] labels, int wire) {
        byte[] delta = deltas.get(copy.toString());
        for (int i = 0; i < delta.length; i++) {
            labels[Buffer.BLOCK * wire + i] ^= delta[i];
        }
    }

    /** With one thread the garbler's circuits come in order, and each of these small ones is a single chunk. */
    @Override
    public List<WireLabels> garble(CompiledCircuit circuit, List<GarblingKeys> copies, TableStream sink, Arena arena) {
        CircuitKind shape = shapes.stream()
                .filter(each -> each.circuit().digest().equals(circuit.digest()))
                .findFirst()
                .orElseThrow();
        List<WireLabels> outputs = new ArrayList<>();
        for (GarblingKeys keys : copies) {
            int lane = outputs.size();
            String name = new Copy(shape, garbledSoFar.merge(shape.name(), 1, Integer::sum) - 1, Domain.of("unused"))
                    .toString();
            Fault fault = faults.getOrDefault(name, Fault.NONE);
            deltas.put(name, keys.inputs().delta().toArray());
            zeros.put(name, keys.inputs().zeros().toArray());
            TableStream faulty = (unused, offset, chunk) -> {
                tables.add(chunk.toArray());
                sink.transfer(lane, offset, fault == Fault.GARBAGE ? chunk.randomize(toolkit.random()) : chunk);
            };
            WireLabels wires = super.garble(
                            fault == Fault.OTHER_FUNCTION ? otherFunction : circuit, List.of(keys), faulty, arena)
                    .get(0);
            if (fault == Fault.INVERTED) {
                toolkit.xorWhere(wires.zeros(), wires.delta(), Bits.ones(wires.count()));
            }
            outputs.add(wires);
        }
        return outputs;
    }

    @Override
    public List<Buffer> evaluate(CompiledCircuit circuit, List<GarbledInput> copies, TableStream source, Arena arena) {
        List<Buffer> outputs = super.evaluate(circuit, copies, source, arena);
        copies.forEach(copy -> labels.add(copy.labels().toArray()));
        outputs.forEach(output -> labels.add(output.toArray()));
        return outputs;
    }

    @Override
    public Bits decode(Buffer outputLabels, Bits decoding) {
        Bits bits = super.decode(outputLabels, decoding);
        decoded.add(bits);
        return bits;
    }
}
