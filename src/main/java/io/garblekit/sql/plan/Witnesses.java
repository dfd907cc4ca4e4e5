package io.garblekit.sql.plan;

import io.garblekit.circuit.DateTimeType;
import io.garblekit.circuit.DecimalType;
import io.garblekit.circuit.NullableType;
import io.garblekit.circuit.Signal;
import io.garblekit.circuit.TextType;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Bits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an owner may work out some expressions at home, and give the circuit only their results. It may if every
 * combination of results that their types allow is that of some valid row which meets the conditions. Then whatever a
 * cheater gives is what an honest owner of some table would. This looks for one such row, a witness, for each combination.
 */
final class Witnesses {
    private static final int MOST_TRIALS = 30_000;
    private static final long MOST_GATES = 400_000_000;
    private static final int FEW_VALUES = 64;

    private Witnesses() {}

    static boolean existFor(Map<Expr.Col, Type<?>> columns, List<Expr> conditions, List<Expr> results) {
        List<BigInteger> sizes = new ArrayList<>();
        ClearRow trial = ClearRow.of(columns, row -> {
            Wires wires = conditions.stream()
                    .map(each -> ExprGates.isTrue(each, row))
                    .reduce(row.builder().constant(true), Wire::and)
                    .wires();
            for (Expr result : results) {
                Signal<?> value = ExprGates.valueOf(result, row);
                sizes.add(Types.of(value).size());
                wires = wires.append(value.wires());
            }
            return wires;
        });
        BigInteger combinations = sizes.stream().reduce(BigInteger.ONE, BigInteger::multiply);
        if (combinations.compareTo(BigInteger.valueOf(MOST_TRIALS)) > 0) {
            return false;
        }

        List<Expr> parts = Stream.concat(conditions.stream(), results.stream())
                .flatMap(each -> each.parts().stream())
                .toList();
        List<List<@Nullable Object>> candidates =
                columns.values().stream().map(type -> candidates(type, parts)).toList();
        long gates = 1
                + trial.circuit().compiled().ands()
                + trial.circuit().compiled().xors();
        Set<Bits> found = new HashSet<>();
        int[] choice = new int[candidates.size()];
        for (long left = Math.min(MOST_TRIALS, MOST_GATES / gates); left > 0; left--) {
            Bits outcome = trial.apply(column -> candidates.get(column).get(choice[column]));
            if (outcome.get(0) == 1 && found.add(outcome) && found.size() == combinations.intValue()) {
                return true;
            }
            if (!advance(choice, candidates)) {
                break;
            }
        }
        return false;
    }

    /** Moves on to the next combination of candidates, unless all have been tried. */
    private static boolean advance(int[] choice, List<List<@Nullable Object>> candidates) {
        for (int column = 0; column < choice.length; column++) {
            choice[column] = (choice[column] + 1) % candidates.get(column).size();
            if (choice[column] > 0) {
                return true;
            }
        }
        return false;
    }

    /** Returns the type's ends, and its values at and beside each literal. */
    private static List<@Nullable Object> candidates(Type<?> type, List<Expr> parts) {
        if (type.size().compareTo(BigInteger.valueOf(FEW_VALUES)) <= 0) {
            return IntStream.range(0, type.size().intValue())
                    .<@Nullable Object>mapToObj(type::valueAt)
                    .toList();
        }
        Type<?> inner = Types.withoutNull(type);
        List<Object> literals = parts.stream()
                .flatMap(part -> Stream.ofNullable(part instanceof Expr.Literal literal ? literal.value() : null))
                .toList();
        Set<@Nullable Object> values = new LinkedHashSet<>(Collections.singleton(inner.valueAt(0)));
        if (inner instanceof DecimalType numbers) {
            values.addAll(near(numbers, only(BigDecimal.class, literals)));
        } else if (inner instanceof DateTimeType times) {
            Stream<Temporal> given = Stream.concat(
                    only(Temporal.class, literals),
                    parts.stream().anyMatch(part -> part.is(Expr.Op.EXTRACT)) ? calendar(times, parts) : Stream.of());
            near(times.ticks(), given.map(time -> times.ticksOf(times.hasTime() ? time : LocalDate.from(time))))
                    .forEach(ticks -> values.add(times.valueOf(ticks)));
        } else if (inner instanceof TextType text) {
            values.addAll(text.choices());
            only(String.class, literals)
                    .filter(each -> text.choices().isEmpty() && each.length() <= text.length())
                    .forEach(values::add);
            if (text.choices().isEmpty()) {
                values.add("~");
            }
        } else {
            Stream.concat(only(Number.class, literals).map(Number::doubleValue), Stream.of(0.0))
                    .forEach(number ->
                            values.addAll(List.of(number + 0.0, Math.nextUp(number) + 0.0, Math.nextDown(number))));
        }
        if (type instanceof NullableType) {
            values.add(null);
        }
        return new ArrayList<>(values);
    }

    private static List<BigDecimal> near(DecimalType type, Stream<BigDecimal> numbers) {
        BigDecimal unit = BigDecimal.ONE.movePointLeft(type.scale());
        return Stream.concat(Stream.of(type.highest(), BigDecimal.ZERO), numbers)
                .map(number -> number.setScale(type.scale(), RoundingMode.FLOOR))
                .flatMap(number -> Stream.of(number, number.add(unit), number.subtract(unit)))
                .filter(number -> number.compareTo(type.lowest()) >= 0 && number.compareTo(type.highest()) <= 0)
                .toList();
    }

    /** Returns times that between them have each value of every field. */
    private static Stream<Temporal> calendar(DateTimeType type, List<Expr> parts) {
        int firstYear = type.valueAt(0).get(ChronoField.YEAR);
        LocalDateTime start = LocalDate.of(Math.min(firstYear + 1, 9998), 1, 1).atStartOfDay();
        Stream<Temporal> days = IntStream.range(0, 366)
                .mapToObj(day -> start.plusDays(day)
                        .plusHours(day % 24)
                        .plusMinutes(day % 60)
                        .plusSeconds(day % 60));
        boolean hasYears =
                parts.stream().anyMatch(part -> part instanceof Expr.Call call && "YEAR".equals(call.parameter()));
        return hasYears
                ? Stream.concat(
                        IntStream.rangeClosed(firstYear + 1, 9999).mapToObj(year -> LocalDate.of(year, 1, 1)), days)
                : days;
    }

    private static <T> Stream<T> only(Class<T> type, List<Object> values) {
        return values.stream().filter(type::isInstance).map(type::cast);
    }
}
