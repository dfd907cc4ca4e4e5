package io.garblekit.bench;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.GarblingScheme;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.TableStream;
import io.garblekit.garbling.WireLabels;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.InvalidInputException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Garbles and evaluates on one thread, through the public scheme: labels from a fresh seed, and tables to memory. */
final class GarblingBenchmark implements Benchmark {
    private static final long NANOS = 400_000_000;
    private static final int MAX_TABLE_BYTES = 1 << 28;
    private static final Domain DOMAIN = Domain.of("bench");

    private final Toolkit toolkit;
    private final GarblingScheme scheme;
    private final CompiledCircuit circuit;
    private final int tableBytes;

    GarblingBenchmark(Toolkit toolkit, CompiledCircuit circuit) {
        InvalidInputException.unless(
                circuit.ands() <= MAX_TABLE_BYTES / GateKernel.TABLE_BYTES,
                "the garbling benchmark keeps its tables in memory; use a smaller circuit");
        this.toolkit = toolkit;
        this.scheme = new HalfGates(toolkit);
        this.circuit = circuit;
        this.tableBytes = (int) circuit.ands() * GateKernel.TABLE_BYTES;
    }

    @Override
    public Figures runOnce() {
        Figures figures = new Figures("");
        measure(1, "one copy", figures);
        measure(GateKernel.LANES, "copies in lanes", figures);
        return figures;
    }

    private void measure(int copies, String label, Figures figures) {
        try (Arena arena = toolkit.arena()) {
            Buffer tables = arena.take(copies, tableBytes);
            TableStream store =
                    (copy, offset, chunk) -> tables.put(copy * tableBytes + (int) offset, chunk, 0, chunk.size());
            TableStream load =
                    (copy, offset, chunk) -> chunk.put(0, tables, copy * tableBytes + (int) offset, chunk.size());
            double garbling =
                    rate(copies, scratch -> scheme.garble(circuit, freshKeys(copies, scratch), store, scratch));

            List<GarblingKeys> keys = freshKeys(copies, arena);
            List<WireLabels> outputs = scheme.garble(circuit, keys, store, arena);
            Bits input = Bits.random(circuit.inputBits(), toolkit.random());
            List<GarbledInput> inputs = keys.stream()
                    .map(copy -> new GarbledInput(copy.hashKey(), scheme.encode(copy.inputs(), input, arena)))
                    .toList();
            double evaluation = rate(copies, scratch -> scheme.evaluate(circuit, inputs, load, scratch));

            List<Buffer> labels = scheme.evaluate(circuit, inputs, load, arena);
            for (int copy = 0; copy < copies; copy++) {
                Buffer expected = scheme.encode(outputs.get(copy), circuit.evaluate(input), arena);
                Benchmark.requireCorrect(labels.get(copy).contentEquals(expected));
            }
            figures.add("garble, " + label, "M AND/s", garbling);
            figures.add("evaluate, " + label, "M AND/s", evaluation);
        }
    }

    private List<GarblingKeys> freshKeys(int copies, Arena arena) {
        Buffer seeds = arena.blocks(copies).randomize(toolkit.random());
        return IntStream.range(0, copies)
                .mapToObj(copy ->
                        scheme.keys(toolkit.prg(DOMAIN, seeds.part(copy, copies), arena), circuit.inputBits(), arena))
                .toList();
    }

    private double rate(int copies, Consumer<Arena> pass) {
        double passes = Benchmark.perSecond(NANOS, () -> {
            try (Arena scratch = toolkit.arena()) {
                pass.accept(scratch);
            }
        });
        return passes * copies * (double) circuit.ands() / 1e6;
    }
}
