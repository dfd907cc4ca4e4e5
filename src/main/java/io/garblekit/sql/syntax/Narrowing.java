package io.garblekit.sql.syntax;

import io.garblekit.circuit.DateTimeType;
import io.garblekit.circuit.DecimalType;
import io.garblekit.circuit.TextType;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Expr.Op;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Narrows a column's type by a CHECK that gives it a range or a list, so that it takes fewer wires. */
final class Narrowing {
    /** {@code isExact} says that the type now has only values that meet the condition. */
    record Narrowed(Type<?> type, boolean isExact) {}

    private Narrowing() {}

    /** The condition reads this column alone. */
    static Narrowed of(Type<?> type, Expr condition) {
        List<Expr> alternatives =
                condition instanceof Expr.Call call && call.is(Op.OR) ? call.arguments() : List.of(condition);
        List<Object> listed = alternatives.stream()
                .filter(each -> each.is(Op.EQUAL))
                .flatMap(each -> literalBeside(each).stream())
                .toList();
        if (type instanceof TextType text && listed.size() == alternatives.size()) {
            List<String> fitting = listed.stream()
                    .map(String.class::cast)
                    .filter(each -> each.length() <= text.length()
                            && (text.choices().isEmpty() || text.choices().contains(each)))
                    .toList();
            InvalidInputException.unless(!fitting.isEmpty(), "no value of this column meets this CHECK");
            return new Narrowed(Types.oneOf(fitting), true);
        } else if (type instanceof DateTimeType times) {
            Narrowed ticks = ofNumbers(
                    times.ticks(),
                    condition,
                    listed.size() == alternatives.size() ? listed : List.of(),
                    times::ticksOf);
            return new Narrowed(new DateTimeType(times.hasTime(), (DecimalType) ticks.type()), ticks.isExact());
        } else if (type instanceof DecimalType numbers) {
            return ofNumbers(
                    numbers,
                    condition,
                    listed.size() == alternatives.size() ? listed : List.of(),
                    BigDecimal.class::cast);
        }
        return new Narrowed(type, false);
    }

    private static Narrowed ofNumbers(
            DecimalType type, Expr condition, List<Object> listed, Function<Object, BigDecimal> numberOf) {
        if (!listed.isEmpty()) {
            List<BigDecimal> numbers = listed.stream().map(numberOf).toList();
            return new Narrowed(between(type, Collections.min(numbers), Collections.max(numbers)), false);
        }
        boolean isNegated = condition.is(Op.NOT);
        Expr comparison = isNegated ? ((Expr.Call) condition).arguments().get(0) : condition;
        Optional<BigDecimal> literal =
                comparison.is(Op.LESS) ? literalBeside(comparison).map(numberOf) : Optional.empty();
        if (literal.isEmpty()) {
            return new Narrowed(type, false);
        }
        BigDecimal bound = literal.get();
        BigDecimal unit = BigDecimal.ONE.movePointLeft(type.scale());
        boolean isUpperBound = ((Expr.Call) comparison).arguments().get(0) instanceof Expr.Col != isNegated;
        if (isUpperBound) {
            return new Narrowed(
                    between(
                            type,
                            type.lowest(),
                            isNegated
                                    ? bound
                                    : bound.setScale(type.scale(), RoundingMode.CEILING)
                                            .subtract(unit)),
                    true);
        }
        return new Narrowed(
                between(
                        type,
                        isNegated
                                ? bound
                                : bound.setScale(type.scale(), RoundingMode.FLOOR)
                                        .add(unit),
                        type.highest()),
                true);
    }

    private static DecimalType between(DecimalType type, BigDecimal low, BigDecimal high) {
        try {
            return type.between(low, high);
        } catch (InvalidInputException e) {
            throw new InvalidInputException("no value of this column meets this CHECK", e);
        }
    }

    /** Returns the literal's value, if the comparison is of a column with a literal that is not null. */
    private static Optional<Object> literalBeside(Expr comparison) {
        List<Expr> sides = ((Expr.Call) comparison).arguments();
        return sides.stream()
                .filter(side -> sides.stream().anyMatch(Expr.Col.class::isInstance))
                .flatMap(side -> Stream.ofNullable(side instanceof Expr.Literal literal ? literal.value() : null))
                .findFirst();
    }
}
