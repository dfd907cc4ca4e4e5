package io.garblekit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.backend.Backend;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.file.BristolWriter;
import io.garblekit.circuit.file.CircuitFiles;
import io.garblekit.circuit.file.ReadOptions;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.GarblingScheme;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.testing.Coins;
import io.garblekit.testing.RandomCircuit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Seeded random circuits: the reference, the plain evaluator, a trip through the writer, and garbling on both back ends. */
class RandomCircuitsTest {
    private final Coins coins = new Coins(1);

    @Test
    void allWaysOfComputingAgree() throws IOException {
        Set<String> seen = new HashSet<>();
        for (int seed = 0; seed < 200; seed++) {
            // With few gates, the outputs are mostly inputs and constants, and repeat.
            RandomCircuit random =
                    RandomCircuit.of(seed, 1 + seed % 5, seed % 11, seed % 4 == 0 ? seed % 3 : seed * 4, 1 + seed % 30);
            CompiledCircuit circuit = random.circuit().compiled();
            seen.add(circuit.ands() == 0 ? "no AND" : "some AND");
            StringWriter text = new StringWriter();
            BristolWriter.write(random.circuit(), text);
            Circuit reread = CircuitFiles.read(
                    new ByteArrayInputStream(text.toString().getBytes(UTF_8)), "written", ReadOptions.defaults());

            Bits input = coins.bits(circuit.inputBits());
            assertThat(List.of(
                            circuit.evaluate(input),
                            reread.evaluate(input),
                            garbled(circuit, input, Backend.AUTO, Backend.PORTABLE),
                            garbled(circuit, input, Backend.PORTABLE, Backend.AUTO)))
                    .containsOnly(random.reference().apply(input));
        }
        assertThat(seen).hasSize(2);
    }

    private Bits garbled(CompiledCircuit circuit, Bits input, Backend garbler, Backend evaluator) {
        Toolkit toolkit = Toolkit.create(garbler);
        GarblingScheme scheme = new HalfGates(toolkit);
        try (Arena arena = toolkit.arena()) {
            GarblingKeys keys =
                    scheme.keys(toolkit.prg(Domain.of("test"), coins.buffer(16), arena), circuit.inputBits(), arena);
            Deque<Buffer> chunks = new ArrayDeque<>();
            WireLabels outputs = scheme.garble(
                            circuit, List.of(keys), (copy, at, chunk) -> chunks.add(arena.copyOf(chunk)), arena)
                    .get(0);
            GarbledInput labels = new GarbledInput(keys.hashKey(), scheme.encode(keys.inputs(), input, arena));
            Buffer result = new HalfGates(Toolkit.create(evaluator))
                    .evaluate(circuit, List.of(labels), (copy, at, chunk) -> chunk.copyFrom(chunks.remove()), arena)
                    .get(0);
            return scheme.decode(result, scheme.decoding(outputs));
        }
    }
}
