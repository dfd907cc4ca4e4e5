package io.garblekit.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.Outputs;
import io.garblekit.Values;
import io.garblekit.testing.Fixtures;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every operation against {@link BigInteger}: on all values of small widths, and on edges and random values of others. */
class IntegralTest {
    private static final int[][] WIDTHS = {{1, 1}, {2, 2}, {3, 5}, {5, 3}, {4, 4}, {13, 13}, {64, 64}, {70, 33}};

    private interface Reference {
        BigInteger apply(BigInteger a, BigInteger b);
    }

    private final Random random = new Random(1);

    @Test
    void unsignedArithmetic() {
        checkAll(
                (builder, widths) -> List.of(builder.unsigned("a", widths[0]), builder.unsigned("b", widths[1])),
                false);
    }

    @Test
    void signedArithmetic() {
        checkAll((builder, widths) -> List.of(builder.signed("a", widths[0]), builder.signed("b", widths[1])), true);
    }

    private <T extends Integral<T>> void checkAll(BiFunction<CircuitBuilder, int[], List<T>> declare, boolean signed) {
        for (int[] widths : WIDTHS) {
            CircuitBuilder builder = new CircuitBuilder();
            List<T> inputs = declare.apply(builder, widths);
            Map<String, Reference> references = defineOperations(builder, inputs.get(0), inputs.get(1));
            Circuit circuit = builder.build();
            for (BigInteger a : samples(widths[0], signed)) {
                for (BigInteger b : samples(widths[1], signed)) {
                    Outputs outputs =
                            Fixtures.evaluate(circuit, Values.of("a", a).and("b", b));
                    references.forEach((name, reference) -> assertThat(outputs.number(name))
                            .as("%s(%s, %s)", name, a, b)
                            .isEqualTo(wrap(reference.apply(a, b), circuit.output(name))));
                }
            }
        }
    }

    private static <T extends Integral<T>> Map<String, Reference> defineOperations(CircuitBuilder builder, T x, T y) {
        Map<String, Reference> references = new LinkedHashMap<>();
        BiConsumer<Signal<?>, Map.Entry<String, Reference>> define = (signal, named) -> {
            builder.output(named.getKey(), signal);
            references.put(named.getKey(), named.getValue());
        };
        int n = x.width();
        UInt distance = y.wires().asUnsigned();
        UnaryOperator<BigInteger> far = b -> low(b, y.width());
        ToIntFunction<BigInteger> shift =
                b -> far.apply(b).min(BigInteger.valueOf(n)).intValue();
        ToIntFunction<BigInteger> turn =
                b -> far.apply(b).mod(BigInteger.valueOf(n)).intValue();
        define.accept(x.add(y), named("add", BigInteger::add));
        define.accept(x.subtract(y), named("subtract", BigInteger::subtract));
        define.accept(x.negate(), named("negate", (a, b) -> a.negate()));
        define.accept(x.multiply(y), named("multiply", BigInteger::multiply));
        define.accept(
                x.divide(y),
                named("divide", (a, b) -> b.signum() != 0 ? a.divide(b) : BigInteger.valueOf(a.signum() < 0 ? 1 : -1)));
        define.accept(x.remainder(y), named("remainder", (a, b) -> b.signum() != 0 ? a.remainder(b) : a));
        define.accept(x.equalTo(y), named("equal", (a, b) -> truth(a.equals(b))));
        define.accept(x.lessThan(y), named("less", (a, b) -> truth(a.compareTo(b) < 0)));
        define.accept(x.greaterThan(y), named("greater", (a, b) -> truth(a.compareTo(b) > 0)));
        define.accept(x.atLeast(y), named("atLeast", (a, b) -> truth(a.compareTo(b) >= 0)));
        define.accept(x.atMost(y), named("atMost", (a, b) -> truth(a.compareTo(b) <= 0)));
        define.accept(x.min(y), named("min", BigInteger::min));
        define.accept(x.max(y), named("max", BigInteger::max));
        define.accept(
                x.and(y).xor(x.not().or(y)),
                named("logic", (a, b) -> a.and(b).xor(wrapLike(a.not(), x).or(b))));
        define.accept(x.bit(0).select(x, y), named("select", (a, b) -> a.testBit(0) ? a : b));
        define.accept(x.shiftLeft(distance), named("shiftLeft", (a, b) -> a.shiftLeft(shift.applyAsInt(b))));
        define.accept(x.shiftRight(distance), named("shiftRight", (a, b) -> a.shiftRight(shift.applyAsInt(b))));
        define.accept(x.rotateLeft(distance), named("rotateLeft", (a, b) -> rotate(a, n - turn.applyAsInt(b), n)));
        define.accept(x.rotateRight(distance), named("rotateRight", (a, b) -> rotate(a, turn.applyAsInt(b), n)));
        define.accept(
                x.bitCount(),
                named("bitCount", (a, b) -> BigInteger.valueOf(low(a, n).bitCount())));
        define.accept(
                x.resize(n + 9).multiply(100).add(7).divide(3),
                named(
                        "constants",
                        (a, b) -> a.multiply(BigInteger.valueOf(100))
                                .add(BigInteger.valueOf(7))
                                .divide(BigInteger.valueOf(3))));
        return references;
    }

    @Test
    void theOptimalFormsAreUsed() {
        assertThat(ands((a, b) -> a.add(b))).isEqualTo(63);
        assertThat(ands((a, b) -> a.subtract(b))).isEqualTo(63);
        assertThat(ands((a, b) -> a.equalTo(b))).isEqualTo(63);
        assertThat(ands((a, b) -> a.lessThan(b))).isEqualTo(64);
        assertThat(ands((a, b) -> a.asSigned().lessThan(b.asSigned()))).isEqualTo(64);
        assertThat(ands((a, b) -> a.bit(0).xor(a.bit(1)).select(a, b))).isEqualTo(64);
        assertThat(ands((a, b) -> a.min(b).wires().append(a.max(b).wires()))).isEqualTo(128);
        assertThat(ands((a, b) -> a.multiply(b))).isEqualTo(64 * 64 - 64 + 1);
        assertThat(ands((a, b) -> a.resize(63).bitCount())).isEqualTo(63 - 6);
        assertThat(ands((a, b) ->
                        a.resize(8).lookUp(60, random.longs(256, 0, 1L << 60).toArray())))
                .isLessThan(256);
    }

    @Test
    void tablesAreLookedUpByASecretIndex() {
        long[] table = {9, 0, 255, 17, 4};
        for (int width : new int[] {1, 2, 3, 40}) {
            CircuitBuilder builder = new CircuitBuilder();
            UInt index = builder.unsigned("index", width);
            ByteString secret = builder.bytes("table", table.length);
            builder.output("public", index.lookUp(8, table));
            builder.output(
                    "secret",
                    index.lookUp(IntStream.range(0, table.length)
                            .mapToObj(secret::get)
                            .toList()));
            Circuit circuit = builder.build();
            for (long at : new long[] {0, 1, 2, 3, 4, 5, 7, 8, 1L << 35}) {
                if (at >>> width == 0) {
                    Outputs outputs = Fixtures.evaluate(
                            circuit, Values.of("index", at).and("table", new byte[] {9, 0, -1, 17, 4}));
                    assertThat(List.of(outputs.number("public"), outputs.number("secret")))
                            .containsOnly(BigInteger.valueOf(at < table.length ? table[(int) at] : 0));
                }
            }
        }
    }

    @Test
    void theNetworkSortsAnyNumberOfValues() {
        for (int count = 1; count <= 21; count++) {
            CircuitBuilder builder = new CircuitBuilder();
            ByteString bytes = builder.bytes("values", count);
            List<SInt> sorted = Sorting.sort(IntStream.range(0, count)
                    .mapToObj(i -> bytes.get(i).asSigned())
                    .toList());
            builder.output(
                    "sorted",
                    sorted.stream()
                            .map(value -> value.asUnsigned().toBytes())
                            .reduce(ByteString::append)
                            .orElseThrow());
            Circuit circuit = builder.build();
            for (int trial = 0; trial < 50; trial++) {
                byte[] values = new byte[count];
                random.nextBytes(values);
                byte[] actual =
                        Fixtures.evaluate(circuit, Values.of("values", values)).bytes("sorted");
                Arrays.sort(values);
                assertThat(actual).isEqualTo(values);
            }
        }
    }

    @Test
    void valuesAndConstantsThatDoNotFitAreRefused() {
        CircuitBuilder builder = new CircuitBuilder();
        SInt small = builder.signed("small", 8);
        assertThatThrownBy(() -> small.add(128)).hasMessageContaining("128 does not fit in 8 signed bits");
        assertThatThrownBy(() -> small.asUnsigned().add(-1)).hasMessageContaining("does not fit in 8 unsigned bits");
        Circuit circuit = builder.output("size", small.abs()).build();
        assertThat(Fixtures.evaluate(circuit, Values.of("small", -128)).number("size"))
                .isEqualTo(128);
        assertThatThrownBy(() -> Fixtures.evaluate(circuit, Values.of("small", 128)))
                .hasMessageContaining("does not fit");
    }

    private static long ands(BiFunction<UInt, UInt, Signal<?>> operation) {
        CircuitBuilder builder = new CircuitBuilder();
        return builder.output("out", operation.apply(builder.unsigned("a", 64), builder.unsigned("b", 64)))
                .build()
                .compiled()
                .ands();
    }

    private List<BigInteger> samples(int width, boolean signed) {
        Stream<BigInteger> patterns = width <= 5
                ? IntStream.range(0, 1 << width).mapToObj(BigInteger::valueOf)
                : Stream.concat(
                        Stream.of(0, 1, 7, -1, -2).map(BigInteger::valueOf),
                        Stream.concat(
                                Stream.of(BigInteger.ONE.shiftLeft(width - 1)),
                                Stream.generate(() -> new BigInteger(1 + random.nextInt(width), random))
                                        .limit(12)));
        return patterns.map(pattern -> wrap(pattern, width, signed)).toList();
    }

    private static Map.Entry<String, Reference> named(String name, Reference reference) {
        return Map.entry(name, reference);
    }

    private static BigInteger rotate(BigInteger value, int right, int width) {
        return low(value, width).shiftRight(right).or(low(value, width).shiftLeft(width - right));
    }

    private static BigInteger truth(boolean value) {
        return value ? BigInteger.ONE : BigInteger.ZERO;
    }

    private static BigInteger low(BigInteger value, int width) {
        return value.mod(BigInteger.ONE.shiftLeft(width));
    }

    private static BigInteger wrapLike(BigInteger value, Integral<?> type) {
        return wrap(value, type.width(), type instanceof SInt);
    }

    private static BigInteger wrap(BigInteger value, Port port) {
        return wrap(value, port.width(), port.format() == Port.Format.SIGNED_NUMBER);
    }

    private static BigInteger wrap(BigInteger value, int width, boolean signed) {
        return signed && value.testBit(width - 1)
                ? low(value, width).subtract(BigInteger.ONE.shiftLeft(width))
                : low(value, width);
    }
}
