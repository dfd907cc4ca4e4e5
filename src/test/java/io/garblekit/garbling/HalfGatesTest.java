package io.garblekit.garbling;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.RandomCircuit;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HalfGatesTest {
    private final Coins coins = new Coins(1);
    private final Toolkit toolkit = coins.toolkit();
    private final GarblingScheme scheme = new HalfGates(toolkit);
    private final Arena arena = toolkit.arena();
    private final Map<Long, Buffer> chunks = new HashMap<>();
    private final TableStream store = (copy, offset, chunk) -> chunks.put(offset, arena.copyOf(chunk));
    private final TableStream load = (copy, offset, chunk) -> chunk.copyFrom(chunks.get(offset));

    @Test
    void evaluationDecodesToThePlainResult() {
        for (int seed = 0; seed < 60; seed++) {
            RandomCircuit random = RandomCircuit.of(seed, seed % 7, 13, seed * seed * 15, 1 + seed * 20);
            Bits input = coins.bits(13 + seed % 7);
            assertThat(garbleAndEvaluate(random.circuit().compiled(), input))
                    .isEqualTo(random.reference().apply(input));
        }
    }

    @Test
    void manySmallSegmentsShareChunksAndAreStreamedInOrder() {
        CircuitBuilder builder = new CircuitBuilder();
        Circuit step = RandomCircuit.of(5, 100, 100, 4000, 200).circuit();
        Wires state = builder.input("in", 200, Port.Format.NUMBER_LSB_FIRST);
        builder.output("out", builder.repeat(step, state, 40), Port.Format.NUMBER_LSB_FIRST);
        CompiledCircuit circuit = builder.build().compiled();
        Bits input = coins.bits(200);

        assertThat(garbleAndEvaluate(circuit, input)).isEqualTo(circuit.evaluate(input));
        assertThat(chunks).hasSizeGreaterThan(5);
        assertThat(chunks.values().stream().map(chunk -> HexFormat.of().formatHex(chunk.toArray(), 0, 16)))
                .doesNotHaveDuplicates();
    }

    @Test
    void verificationAcceptsOnlyWhatTheSeedGives() {
        CompiledCircuit aes = Fixtures.AES.compiled();
        GarblingKeys keys = keys(aes);
        Bits decoding =
                scheme.decoding(scheme.garble(aes, List.of(keys), store, arena).get(0));
        assertThat(scheme.verify(aes, keys, load, decoding)).isTrue();
        assertThat(scheme.verify(aes, keys(aes), load, decoding)).isFalse();
        assertThat(scheme.verify(aes, keys, load, decoding.xor(Bits.of(128, i -> i == 127 ? 1 : 0))))
                .isFalse();
        chunks.get(0L).putByte(7, ~chunks.get(0L).getByte(7));
        assertThat(scheme.verify(aes, keys, load, decoding)).isFalse();
    }

    private Bits garbleAndEvaluate(CompiledCircuit circuit, Bits input) {
        GarblingKeys keys = keys(circuit);
        WireLabels outputs = scheme.garble(circuit, List.of(keys), store, arena).get(0);
        GarbledInput garbled = new GarbledInput(keys.hashKey(), scheme.encode(keys.inputs(), input, arena));
        return scheme.decode(
                scheme.evaluate(circuit, List.of(garbled), load, arena).get(0), scheme.decoding(outputs));
    }

    private GarblingKeys keys(CompiledCircuit circuit) {
        return scheme.keys(toolkit.prg(Domain.of("test"), coins.buffer(16), arena), circuit.inputBits(), arena);
    }
}
