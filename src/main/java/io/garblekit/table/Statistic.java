package io.garblekit.table;

import io.garblekit.circuit.Decimal;
import io.garblekit.circuit.DecimalType;
import io.garblekit.circuit.FloatType;
import io.garblekit.circuit.IeeeFloat;
import io.garblekit.circuit.Maybe;
import io.garblekit.circuit.Signal;
import io.garblekit.security.InvalidInputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** How one aggregate comes from running sums, least and greatest values. None of those depends on the order of the rows. */
record Statistic(List<Accumulator> accumulators, Function<List<Maybe<?>>, Signal<?>> finish) {
    /** Means, variances and deviations of decimals have so many more places. */
    private static final int EXTRA_PLACES = 6;

    /** The sums of floats are exact. This format holds enough of them that a variance loses nothing when it subtracts them. */
    private static final FloatType WIDE = new FloatType(15, 160);

    /** Makes the accumulators of one column. */
    private record Source(String column, Row sample, int rows) {
        Accumulator count() {
            return sum(value -> value.wires().get(0).builder().constant(BigDecimal.ONE));
        }

        Accumulator sum(Function<Signal<?>, Signal<?>> function) {
            return of(Accumulator.Kind.SUM, function);
        }

        Accumulator of(Accumulator.Kind kind, Function<Signal<?>, Signal<?>> function) {
            return Accumulator.of(
                    kind,
                    row -> {
                        Maybe<?> value = Maybe.from(row.get(column));
                        return Maybe.from(function.apply(value.value())).nullIf(value.isNull());
                    },
                    sample,
                    rows);
        }
    }

    /** For a median, the column has only the middle values. */
    static Statistic of(Aggregate.Kind kind, String column, Row sample, int rows) {
        Source source = new Source(column, sample, rows);
        Accumulator least = source.of(Accumulator.Kind.LEAST, value -> value);
        Accumulator greatest = source.of(Accumulator.Kind.GREATEST, value -> value);
        return switch (kind) {
            case COUNT ->
                new Statistic(List.of(source.count()), figures -> figures.get(0).value());
            case MIN -> new Statistic(List.of(least), figures -> figures.get(0));
            case MAX -> new Statistic(List.of(greatest), figures -> figures.get(0));
            default -> {
                InvalidInputException.unless(
                        least.type() instanceof DecimalType || least.type() instanceof FloatType,
                        kind + " takes decimals or floats, not " + least.type());
                if (kind == Aggregate.Kind.MEDIAN) {
                    yield new Statistic(
                            List.of(least, greatest),
                            figures -> Maybe.from(midpoint(
                                            figures.get(0).value(),
                                            figures.get(1).value()))
                                    .nullIf(figures.get(0).isNull()));
                }
                yield least.type() instanceof DecimalType type
                        ? ofDecimals(kind, source, type)
                        : ofFloats(kind, source, (FloatType) least.type());
            }
        };
    }

    private static Statistic ofDecimals(Aggregate.Kind kind, Source source, DecimalType type) {
        Accumulator sum = source.sum(value -> value);
        int places = type.scale() + EXTRA_PLACES;
        if (kind == Aggregate.Kind.SUM) {
            return new Statistic(List.of(sum), figures -> figures.get(0));
        }
        if (kind == Aggregate.Kind.AVG) {
            DecimalType range = new DecimalType(
                    type.lowest().setScale(places).unscaledValue(),
                    type.highest().setScale(places).unscaledValue(),
                    places);
            return new Statistic(
                    List.of(source.count(), sum),
                    figures -> number(figures, 1)
                            .divide(number(figures, 0), places)
                            .map(range::convert));
        }
        Accumulator squares = source.sum(value -> ((Decimal) value).abs().multiply(((Decimal) value).abs()));
        return new Statistic(List.of(source.count(), sum, squares), figures -> {
            Decimal count = number(figures, 0);
            Decimal total = number(figures, 1).abs();
            Decimal spread = count.multiply(number(figures, 2))
                    .subtract(total.multiply(total))
                    .abs();
            if (!isDeviation(kind)) {
                return spread.divide(pairs(kind, count), places + type.scale());
            }
            Maybe<Decimal> variance = spread.divide(pairs(kind, count), 2 * places + 2);
            return variance.value().squareRoot(places).nullIf(variance.isNull());
        });
    }

    /** Infinities and NaN have no exact value, so the least and the greatest of those are kept apart. */
    private static Statistic ofFloats(Aggregate.Kind kind, Source source, FloatType type) {
        Function<Signal<?>, Signal<?>> ifNotFinite = value ->
                value.with(value.wires().and(((IeeeFloat) value).isFinite().not()));
        List<Accumulator> accumulators = new ArrayList<>(List.of(
                source.count(),
                source.of(Accumulator.Kind.LEAST, ifNotFinite),
                source.of(Accumulator.Kind.GREATEST, ifNotFinite),
                source.sum(value -> ((IeeeFloat) value).unitsOfPower(1))));
        boolean isSpread = kind != Aggregate.Kind.SUM && kind != Aggregate.Kind.AVG;
        if (isSpread) {
            accumulators.add(source.sum(value -> ((IeeeFloat) value).unitsOfPower(2)));
        }
        return new Statistic(accumulators, figures -> {
            Decimal count = number(figures, 0);
            IeeeFloat notFinite = ((IeeeFloat) figures.get(1).value())
                    .add((IeeeFloat) figures.get(2).value());
            int unit = notFinite.unitExponent();
            IeeeFloat result = IeeeFloat.ofUnits(number(figures, 3), unit, kind == Aggregate.Kind.SUM ? type : WIDE);
            if (kind == Aggregate.Kind.AVG) {
                result = result.divide(IeeeFloat.of(count, WIDE));
            } else if (isSpread) {
                IeeeFloat spread = IeeeFloat.ofUnits(number(figures, 4), 2 * unit, WIDE)
                        .multiply(IeeeFloat.of(count, WIDE))
                        .subtract(result.multiply(result))
                        .abs();
                IeeeFloat variance = spread.divide(IeeeFloat.of(pairs(kind, count), WIDE));
                result = isDeviation(kind) ? variance.squareRoot() : variance;
            }
            return Maybe.of(notFinite
                            .isZero()
                            .select(
                                    result.to(type).withoutNegativeZero(),
                                    isSpread ? notFinite.constant(Double.NaN) : notFinite))
                    .nullIf(isSpread ? pairs(kind, count).isZero() : count.isZero());
        });
    }

    private static Signal<?> midpoint(Signal<?> low, Signal<?> high) {
        if (low instanceof IeeeFloat a && high instanceof IeeeFloat b) {
            IeeeFloat half = a.constant(0.5);
            IeeeFloat sum = a.add(b);
            return sum.isFinite()
                    .select(sum.multiply(half), a.multiply(half).add(b.multiply(half)))
                    .withoutNegativeZero();
        }
        Decimal sum = ((Decimal) low).add((Decimal) high);
        return sum.multiply(sum.wires().get(0).builder().constant(new BigDecimal("0.5")));
    }

    /** Returns n·(n − 1) for a sample, and n² for a population. */
    private static Decimal pairs(Aggregate.Kind kind, Decimal count) {
        boolean isSample = kind == Aggregate.Kind.VAR_SAMP || kind == Aggregate.Kind.STDDEV_SAMP;
        return count.multiply(isSample ? count.add(-1).abs() : count);
    }

    private static boolean isDeviation(Aggregate.Kind kind) {
        return kind == Aggregate.Kind.STDDEV_SAMP || kind == Aggregate.Kind.STDDEV_POP;
    }

    private static Decimal number(List<Maybe<?>> figures, int index) {
        return (Decimal) figures.get(index).value();
    }
}
