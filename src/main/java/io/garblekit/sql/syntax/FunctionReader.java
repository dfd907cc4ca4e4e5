package io.garblekit.sql.syntax;

import io.garblekit.circuit.TextChange;
import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Expr.Op;
import io.garblekit.sql.plan.Kind;
import io.garblekit.table.Aggregate;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;

/** Reads functions, aggregates and casts. */
record FunctionReader(SqlText text, Names names, Function<Expression, Expr> arguments) {
    private static final List<String> FIELDS = List.of("YEAR", "QUARTER", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND");
    private static final int MOST_PLACES_OF_DOUBLE = 20;

    /** Returns nothing if the expression is none of those. */
    Optional<Expr> read(Expression written) {
        Expr call = null;
        if (written instanceof net.sf.jsqlparser.expression.Function function) {
            call = function(function);
        } else if (written instanceof CastExpression cast && cast.getColDataType() != null) {
            Expression value = cast.getLeftExpression();
            boolean hasKeyword = cast.keyword != null && !cast.keyword.isEmpty();
            if (hasKeyword) {
                text.requireSame(
                        cast,
                        (cast.keyword.equalsIgnoreCase("TRY_CAST") ? "TRY_CAST(" : "CAST(") + value + " AS "
                                + cast.getColDataType() + ")");
            }
            call = Calls.cast(arguments.apply(value), SqlTypes.of(cast.getColDataType()));
        } else if (written instanceof TrimFunction trim && trim.getExpression() != null) {
            text.requireSame(trim, "TRIM(" + trim.getExpression() + ")");
            call = changed(TextChange.TRIM, trim.getExpression());
        } else if (written instanceof ExtractExpression extract) {
            call = extract(extract.getName(), extract.getExpression());
        }
        return Optional.ofNullable(call);
    }

    private Expr function(net.sf.jsqlparser.expression.Function written) {
        String name = written.getName().toUpperCase(Locale.ROOT);
        List<Expression> given = written.getParameters() == null ? List.of() : List.copyOf(written.getParameters());
        Optional<Aggregate.Kind> aggregate = aggregateNamed(name);
        Supplier<Expr> call = aggregate
                .<Supplier<Expr>>map(kind -> () -> aggregate(kind, written.isDistinct(), given))
                .orElseGet(() -> scalar(name, given));
        String quantifier =
                aggregate.isPresent() && written.isDistinct() ? "DISTINCT " : written.isAllColumns() ? "ALL " : "";
        text.requireSame(written, name + "(" + quantifier + argumentsOf(written) + ")");
        return call.get();
    }

    /** The parser takes the brackets around an only argument for those of a list. */
    private static String argumentsOf(net.sf.jsqlparser.expression.Function written) {
        ExpressionList<?> given = written.getParameters();
        if (given == null) {
            return "";
        }
        return given.size() == 1
                ? given.toString()
                : given.stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    private Expr aggregate(Aggregate.Kind kind, boolean isDistinct, List<Expression> given) {
        Expression argument = counted(kind.name(), given, 1, 1).get(0);
        boolean countsRows = kind == Aggregate.Kind.COUNT
                && !isDistinct
                && argument.toString().equals("*");
        return names.aggregate(kind, isDistinct, countsRows ? Optional.empty() : Optional.of(argument));
    }

    private Supplier<Expr> scalar(String name, List<Expression> given) {
        Supplier<Expression> only = () -> counted(name, given, 1, 1).get(0);
        Supplier<List<Expr>> two =
                () -> counted(name, given, 2, 2).stream().map(arguments).toList();
        return switch (name) {
            case "COALESCE", "LEAST", "GREATEST" ->
                () -> Calls.among(
                        Op.valueOf(name),
                        counted(name, given, 1, 100).stream().map(arguments).toList());
            case "NULLIF" -> () -> nullIfEqual(two.get());
            case "MOD" ->
                () -> two.get().stream()
                        .reduce((a, b) -> Calls.arithmetic(Op.REMAINDER, a, b))
                        .orElseThrow();
            case "ABS" -> () -> abs(Calls.number(arguments.apply(only.get())));
            case "ROUND" ->
                () -> round(counted(name, given, 1, 2).stream().map(arguments).toList());
            case "LOWER", "UPPER" -> () -> changed(TextChange.valueOf(name), only.get());
            case "DATEDIFF", "DATE_DIFF" -> () -> difference(counted(name, given, 3, 3));
            case "YEAR", "QUARTER", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND" -> () -> extract(name, only.get());
            default -> throw new InvalidInputException("the function " + name + " is not supported");
        };
    }

    private Expr changed(TextChange change, Expression value) {
        return new Expr.Call(Op.CHANGE_TEXT, Kind.TEXT, List.of(Calls.as(Kind.TEXT, arguments.apply(value))), change);
    }

    private Expr extract(String field, Expression time) {
        String name = field.toUpperCase(Locale.ROOT).replace("'", "");
        InvalidInputException.unless(
                FIELDS.contains(name), "EXTRACT of " + name + " is not supported; use " + String.join(", ", FIELDS));
        return new Expr.Call(Op.EXTRACT, Kind.NUMBER, List.of(Calls.temporal(arguments.apply(time))), name);
    }

    private Expr difference(List<Expression> given) {
        String unit = given.get(0).toString().toUpperCase(Locale.ROOT).replace("'", "");
        InvalidInputException.unless(
                FIELDS.contains(unit) && !unit.equals("QUARTER"),
                "DATEDIFF starts with YEAR, MONTH, DAY, HOUR, MINUTE or SECOND");
        return Calls.since(
                ChronoUnit.valueOf(unit + "S"), arguments.apply(given.get(2)), arguments.apply(given.get(1)));
    }

    private static Expr abs(Expr number) {
        return Calls.call(Op.ABS, number.kind(), number);
    }

    private static Expr nullIfEqual(List<Expr> pair) {
        return Calls.choice(
                Calls.compare(Op.EQUAL, pair.get(0), pair.get(1)), new Expr.Literal(Kind.NULL, null), pair.get(0));
    }

    private static Expr round(List<Expr> given) {
        Expr number = Calls.number(given.get(0));
        int least = number.kind() == Kind.DOUBLE ? 0 : -SqlTypes.MAX_DIGITS;
        int most = number.kind() == Kind.DOUBLE ? MOST_PLACES_OF_DOUBLE : SqlTypes.MAX_DIGITS;
        Expr places = given.size() == 1 ? Calls.ofNumber(BigDecimal.ZERO) : given.get(1);
        return IntStream.rangeClosed(least, most)
                .filter(count -> places.equals(Calls.ofNumber(BigDecimal.valueOf(count))))
                .mapToObj(count -> new Expr.Call(Op.ROUND, number.kind(), List.of(number), count))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "ROUND takes a fixed number of places here, from " + least + " to " + most));
    }

    private static Optional<Aggregate.Kind> aggregateNamed(String name) {
        String usual = Map.of("VARIANCE", "VAR_SAMP", "STDDEV", "STDDEV_SAMP").getOrDefault(name, name);
        return Stream.of(Aggregate.Kind.values())
                .filter(kind -> kind.name().equals(usual))
                .findFirst();
    }

    private static List<Expression> counted(String name, List<Expression> given, int least, int most) {
        InvalidInputException.unless(
                given.size() >= least && given.size() <= most,
                name + " takes " + (least == most ? least : least + " to " + most) + " argument(s)");
        return given;
    }
}
