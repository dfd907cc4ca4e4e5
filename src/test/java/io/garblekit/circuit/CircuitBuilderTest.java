package io.garblekit.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.memory.Bits;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.RandomCircuit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CircuitBuilderTest {
    private static final Port.Format NUMBER = Port.Format.NUMBER_LSB_FIRST;

    private final Coins coins = new Coins(1);
    private final CircuitBuilder builder = new CircuitBuilder();

    @Test
    void compiledRandomCircuitsMatchTheirReference() {
        for (int seed = 0; seed < 300; seed++) {
            RandomCircuit random = RandomCircuit.of(seed, seed % 5, seed % 11, seed * 3, 1 + seed % 40);
            Bits input = coins.bits(seed % 5 + seed % 11);
            assertThat(random.circuit().evaluate(input))
                    .isEqualTo(random.reference().apply(input));
        }
    }

    @Test
    void aCircuitOfManyWindowsAndSegmentsMatchesItsReference() {
        RandomCircuit random = RandomCircuit.of(7, 300, 300, 700_000, 20_000);
        List<Segment> segments = new ArrayList<>();
        random.circuit().compiled().forEachSegment(segments::add);
        assertThat(segments).hasSizeGreaterThan(10).allMatch(segment -> segment.ands() <= Segment.MAX_ANDS);
        Bits input = coins.bits(600);
        assertThat(random.circuit().evaluate(input))
                .isEqualTo(random.reference().apply(input));
    }

    @Test
    void constantsFoldEqualGatesAreSharedAndDeadOnesGo() {
        Wires in = builder.input("in", 3, NUMBER);
        Wire a = in.get(0);
        Wire b = in.get(1);
        a.and(in.get(2));
        builder.output("out", Wires.of(a.and(b), b.and(a), a.and(a.not()), a.and(builder.constant(true))), NUMBER);
        assertThat(builder.build().compiled().ands()).isEqualTo(1);
    }

    @Test
    void callsAndRepeatsNest() {
        RandomCircuit step = RandomCircuit.of(3, 10, 6, 200, 16);
        builder.output("out", builder.repeat(step.circuit(), builder.input("in", 16, NUMBER), 3), NUMBER);
        Circuit thrice = builder.build();

        CircuitBuilder outer = new CircuitBuilder();
        Wires in = outer.input("in", 16, NUMBER);
        Wires first = outer.call(step.circuit(), in.reverse());
        outer.output("out", outer.repeat(thrice, first.xor(in), 2).xor(first), NUMBER);
        Circuit nested = outer.build();

        for (int trial = 0; trial < 50; trial++) {
            Bits input = coins.bits(16);
            Bits once = step.reference().apply(Bits.of(16, i -> input.get(15 - i)));
            Bits expected = Stream.iterate(once.xor(input), step.reference())
                    .skip(6)
                    .findFirst()
                    .orElseThrow();
            assertThat(nested.evaluate(input)).isEqualTo(expected.xor(once));
        }
    }

    @Test
    void aRepeatStaysSymbolic() {
        Circuit step = RandomCircuit.of(3, 10, 6, 200, 16).circuit();
        builder.output("out", builder.repeat(step, builder.input("in", 16, NUMBER), 1_000_000_000L), NUMBER);
        CompiledCircuit huge = builder.build().compiled();
        assertThat(huge.ands())
                .isPositive()
                .isEqualTo(1_000_000_000L * step.compiled().ands());
        assertThat(huge.slots()).isLessThan(step.compiled().slots() + 64);
    }

    @Test
    void theDigestTellsCircuitsApart() {
        Function<Long, String> digest = seed ->
                RandomCircuit.of(seed, 8, 8, 100, 8).circuit().compiled().digest();
        assertThat(digest.apply(1L)).isEqualTo(digest.apply(1L)).isNotEqualTo(digest.apply(2L));
    }

    @Test
    void misuseIsRefusedWithItsCause() {
        Wires in = builder.input("in", 2, NUMBER);
        Wire foreign = new CircuitBuilder().constant(true);
        assertThatThrownBy(() -> in.get(0).and(foreign)).hasMessageContaining("another builder");
        assertThatThrownBy(() -> builder.input("in", 1, NUMBER)).hasMessageContaining("two inputs are named in");
        assertThatThrownBy(() -> builder.input("wide", Port.MAX_WIDTH, NUMBER)).hasMessageContaining("limit");
        assertThatThrownBy(() -> builder.input("odd", 12, Port.Format.BYTES))
                .hasMessageContaining("whole number of bytes");
        assertThatThrownBy(() -> builder.call(Fixtures.AES, in)).hasMessageContaining("takes 256 wires");
    }
}
