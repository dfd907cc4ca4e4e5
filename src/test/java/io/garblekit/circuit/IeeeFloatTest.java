package io.garblekit.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IeeeFloatTest {
    private static final double[] EDGES = {
        0,
        Double.MIN_VALUE,
        3 * Double.MIN_VALUE,
        Double.MIN_NORMAL,
        Math.nextDown(Double.MIN_NORMAL),
        Float.MIN_VALUE,
        Float.MIN_NORMAL,
        0.1,
        0.5,
        1,
        Math.nextUp(1.0),
        Math.nextDown(1.0),
        1.5,
        3,
        0x1p-53,
        0x1p-24,
        0x1p53,
        Float.MAX_VALUE,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NaN
    };

    private final Random random = new Random(1);

    @Test
    void doublesEqualJavasBitForBit() {
        Circuit circuit = operations(Types.float64());
        forPairs(
                false,
                (a, b) -> assertThat(Clear.values(circuit, a, b))
                        .as("%s and %s", a, b)
                        .containsExactly(
                                a + b,
                                a - b,
                                a * b,
                                a / b,
                                Math.sqrt(a),
                                -a,
                                Math.abs(a),
                                (float) (double) a,
                                a,
                                a < b,
                                (double) a == b));
    }

    @Test
    void floatsEqualJavasBitForBit() {
        Circuit circuit = operations(Types.float32());
        forPairs(true, (first, second) -> {
            float a = first.floatValue();
            float b = second.floatValue();
            assertThat(Clear.values(circuit, a, b))
                    .as("%s and %s", a, b)
                    .containsExactly(
                            a + b,
                            a - b,
                            a * b,
                            a / b,
                            (float) Math.sqrt(a),
                            -a,
                            Math.abs(a),
                            a,
                            (double) a,
                            a < b,
                            a == b);
        });
    }

    @ParameterizedTest
    @CsvSource({"9, 2", "38, 0", "30, 25", "1, 1"})
    void decimalsConvertAsBigDecimalDoes(int precision, int scale) {
        DecimalType type = Types.decimal(precision, scale);
        CircuitBuilder builder = new CircuitBuilder();
        Circuit circuit = builder.output("nearest", IeeeFloat.of(builder.input("exact", type), Types.float64()))
                .output("rounded", builder.input("float", Types.float64()).cast(type))
                .build();
        for (int trial = 0; trial < 600; trial++) {
            BigDecimal exact = Clear.anyOf(type, random);
            double number = trial < EDGES.length
                    ? EDGES[trial]
                    : trial % 2 == 0 ? exact.doubleValue() * 3 * random.nextDouble() : random.nextInt(-999, 999) / 8.0;
            BigDecimal rounded =
                    Double.isFinite(number) ? new BigDecimal(number).setScale(scale, RoundingMode.HALF_UP) : null;
            assertThat(Clear.values(circuit, exact, number))
                    .containsExactly(
                            Double.parseDouble(exact.toString()),
                            rounded == null || rounded.abs().compareTo(type.highest()) > 0 ? null : rounded);
        }
    }

    private static Circuit operations(FloatType type) {
        CircuitBuilder builder = new CircuitBuilder();
        IeeeFloat a = builder.input("a", type);
        IeeeFloat b = builder.input("b", type);
        return Clear.circuit(
                builder,
                a.add(b),
                a.subtract(b),
                a.multiply(b),
                a.divide(b),
                a.squareRoot(),
                a.negate(),
                a.abs(),
                a.to(Types.float32()),
                a.to(Types.float64()),
                a.lessThan(b),
                a.equalTo(b));
    }

    /** Besides any bits, it tries neighbours, whose difference cancels, and short significands, whose results tie. */
    private void forPairs(boolean single, BiConsumer<Double, Double> test) {
        List<Double> edges = Arrays.stream(EDGES)
                .boxed()
                .flatMap(edge -> Stream.of(edge, -edge))
                .toList();
        edges.forEach(a -> edges.forEach(b -> test.accept(a, b)));
        DoubleSupplier any =
                () -> single ? Float.intBitsToFloat(random.nextInt()) : Double.longBitsToDouble(random.nextLong());
        int range = single ? 150 : 1075;
        for (int trial = 0; trial < 1000; trial++) {
            double a = any.getAsDouble();
            test.accept(a, any.getAsDouble());
            test.accept(a, -a * (1 + Math.scalb(random.nextGaussian(), -random.nextInt(56))));
            test.accept(a, Math.scalb(a * random.nextInt(-9, 9), -random.nextInt(60)));
            test.accept(
                    Math.scalb((double) random.nextInt(1 << 20), random.nextInt(40) - range),
                    Math.scalb((double) random.nextInt(64), -random.nextInt(12)));
        }
    }
}
