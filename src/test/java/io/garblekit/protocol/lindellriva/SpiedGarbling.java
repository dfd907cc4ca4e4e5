package io.garblekit.protocol.lindellriva;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.GarblingScheme;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.TableStream;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The honest scheme, except that chosen circuits are garbled with a fault. It notes all that passes through it. */
final class SpiedGarbling implements GarblingScheme {
    enum Fault {
        NONE,
        /** Computes {@link Duel#OTHER_FUNCTION}, consistently. */
        OTHER_FUNCTION,
        /** Has random tables. */
        GARBAGE,
        /** Gives the complement of every output bit, consistently. */
        INVERTED
    }

    final Map<String, Fault> faults = new HashMap<>();
    final Map<String, byte[]> deltas = new HashMap<>();
    /** The tables as they were before masking. */
    final List<byte[]> tables = new ArrayList<>();
    /** The labels that evaluation started from and ended with. */
    final List<byte[]> labels = new ArrayList<>();

    final List<Bits> decoded = new ArrayList<>();

    private final Toolkit toolkit;
    private final GarblingScheme honest;
    private final Design design;
    private final CompiledCircuit otherFunction;
    private final Map<String, Integer> garbledSoFar = new HashMap<>();

    SpiedGarbling(Toolkit toolkit, Design design) {
        this.toolkit = toolkit;
        this.honest = new HalfGates(toolkit);
        this.design = design;
        this.otherFunction = Design.of(Duel.OTHER_FUNCTION, design.security(), toolkit)
                .main()
                .circuit();
    }

    /** With one thread the garbler's circuits come in order, and each of these small ones is a single chunk. */
    @Override
    public List<WireLabels> garble(CompiledCircuit circuit, List<GarblingKeys> copies, TableStream sink, Arena arena) {
        Shape shape = circuit.digest().equals(design.main().circuit().digest()) ? design.main() : design.recovery();
        List<WireLabels> outputs = new ArrayList<>();
        for (GarblingKeys keys : copies) {
            int lane = outputs.size();
            String name =
                    new Copy(shape, garbledSoFar.merge(shape.name(), 1, Integer::sum) - 1, Duel.DOMAIN).toString();
            Fault fault = faults.getOrDefault(name, Fault.NONE);
            deltas.put(name, keys.inputs().delta().toArray());
            TableStream faulty = (unused, offset, chunk) -> {
                tables.add(chunk.toArray());
                sink.transfer(lane, offset, fault == Fault.GARBAGE ? chunk.randomize(toolkit.random()) : chunk);
            };
            WireLabels wires = honest.garble(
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
        List<Buffer> outputs = honest.evaluate(circuit, copies, source, arena);
        copies.forEach(copy -> labels.add(copy.labels().toArray()));
        outputs.forEach(output -> labels.add(output.toArray()));
        return outputs;
    }

    @Override
    public Bits decode(Buffer outputLabels, Bits decoding) {
        Bits bits = honest.decode(outputLabels, decoding);
        decoded.add(bits);
        return bits;
    }

    @Override
    public GarblingKeys keys(Prg seeded, int inputBits, Arena arena) {
        return honest.keys(seeded, inputBits, arena);
    }

    @Override
    public Buffer encode(WireLabels wires, Bits values, Arena arena) {
        return honest.encode(wires, values, arena);
    }

    @Override
    public Bits decoding(WireLabels outputs) {
        return honest.decoding(outputs);
    }

    @Override
    public boolean verify(CompiledCircuit circuit, GarblingKeys keys, TableStream source, Bits decoding) {
        return honest.verify(circuit, keys, source, decoding);
    }
}
