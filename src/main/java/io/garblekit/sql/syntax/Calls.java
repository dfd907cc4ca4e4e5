package io.garblekit.sql.syntax;

import io.garblekit.circuit.DateTimeType;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.io.Keywords;
import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Expr.Op;
import io.garblekit.sql.plan.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Makes expressions, after checking their operands' kinds and casting them to a common one. */
final class Calls {
    private Calls() {}

    static Expr call(Op op, Kind kind, Expr... arguments) {
        return new Expr.Call(op, kind, List.of(arguments), null);
    }

    static Expr all(List<Expr> conditions) {
        return conditions.isEmpty() ? Expr.Literal.TRUE : logical(Op.AND, conditions);
    }

    static Expr logical(Op op, List<Expr> conditions) {
        List<Expr> checked = conditions.stream().map(Calls::condition).toList();
        return checked.size() == 1 ? checked.get(0) : new Expr.Call(op, Kind.BOOLEAN, checked, null);
    }

    static Expr condition(Expr expr) {
        InvalidInputException.unless(
                expr.kind() == Kind.BOOLEAN || expr.kind() == Kind.NULL,
                "a condition is needed here, and this is " + nameOf(expr.kind()));
        return as(Kind.BOOLEAN, expr);
    }

    static Expr not(Expr expr) {
        return call(Op.NOT, Kind.BOOLEAN, condition(expr));
    }

    static Expr notIf(boolean negated, Expr expr) {
        return negated ? not(expr) : expr;
    }

    static Expr compare(Op op, Expr left, Expr right) {
        return new Expr.Call(op, Kind.BOOLEAN, alike(List.of(left, right)), null);
    }

    static Expr atMost(Expr value, Expr bound) {
        return not(compare(Op.LESS, bound, value));
    }

    static Expr choice(Expr condition, Expr ifTrue, Expr otherwise) {
        List<Expr> values = alike(List.of(ifTrue, otherwise));
        return call(Op.IF, values.get(0).kind(), condition(condition), values.get(0), values.get(1));
    }

    /** Applies COALESCE, LEAST or GREATEST. */
    static Expr among(Op op, List<Expr> values) {
        return alike(values).stream().reduce((a, b) -> call(op, a.kind(), a, b)).orElseThrow();
    }

    static Expr arithmetic(Op op, Expr left, Expr right) {
        if (op == Op.SUBTRACT && right.kind().isTemporal()) {
            InvalidInputException.unless(
                    commonKind(List.of(left, right)) == Kind.DATE,
                    "a difference of timestamps needs a unit; write DATEDIFF(SECOND, earlier, later)");
            return since(ChronoUnit.DAYS, left, right);
        } else if (op == Op.ADD && right.kind().isTemporal() && !left.kind().isTemporal()) {
            return arithmetic(op, right, left);
        } else if ((op == Op.ADD || op == Op.SUBTRACT) && left.kind().isTemporal()) {
            Expr days = as(Kind.NUMBER, right);
            return call(Op.PLUS_DAYS, left.kind(), left, op == Op.ADD ? days : negate(days));
        }
        List<Expr> numbers = alike(List.of(number(left), number(right)));
        InvalidInputException.unless(
                op != Op.REMAINDER || numbers.get(0).kind() == Kind.NUMBER, "a remainder of doubles is not supported");
        return new Expr.Call(op, numbers.get(0).kind(), numbers, null);
    }

    static Expr negate(Expr expr) {
        if (expr instanceof Expr.Literal literal && literal.value() instanceof Number value) {
            return new Expr.Literal(
                    expr.kind(),
                    value instanceof BigDecimal exact ? exact.negate() : Double.valueOf(0 - value.doubleValue()));
        }
        return call(Op.NEGATE, number(expr).kind(), number(expr));
    }

    static Expr since(ChronoUnit unit, Expr later, Expr earlier) {
        return new Expr.Call(Op.SINCE, Kind.NUMBER, List.of(temporal(later), temporal(earlier)), unit);
    }

    static Expr cast(Expr expr, Type<?> type) {
        Kind kind = Kind.of(type);
        Expr value = expr.kind() == Kind.NULL || (expr instanceof Expr.Literal && expr.kind() == Kind.TEXT)
                ? parsed(kind, expr)
                : expr;
        Kind from = value.kind();
        boolean isPossible = from == kind
                || (from.isTemporal() && kind.isTemporal())
                || ((from.isNumeric() || from == Kind.BOOLEAN) && (kind.isNumeric() || kind == Kind.BOOLEAN));
        InvalidInputException.unless(
                isPossible, "a CAST of " + nameOf(from) + " to " + nameOf(kind) + " is not supported");
        return new Expr.Call(Op.CAST, kind, List.of(value), type);
    }

    static Expr number(Expr expr) {
        return expr.kind() == Kind.DOUBLE ? expr : as(Kind.NUMBER, expr);
    }

    static Expr temporal(Expr expr) {
        return expr.kind().isTemporal() ? expr : as(Kind.TIMESTAMP, expr);
    }

    static List<Expr> alike(List<Expr> values) {
        Kind kind = commonKind(values);
        return values.stream().map(value -> as(kind, value)).toList();
    }

    /** The kinds are declared in such an order that the later of two numeric or temporal ones holds both. */
    static Kind commonKind(List<Expr> values) {
        List<Kind> kinds = values.stream()
                .map(Expr::kind)
                .filter(kind -> kind != Kind.NULL)
                .toList();
        boolean hasTime = kinds.stream().anyMatch(Kind::isTemporal);
        return kinds.stream()
                .filter(kind -> !hasTime || kind.isTemporal())
                .max(Comparator.naturalOrder())
                .orElse(Kind.NULL);
    }

    /** Makes only the casts that SQL makes by itself. */
    static Expr as(Kind kind, Expr expr) {
        if (expr.kind() == kind) {
            return expr;
        } else if (expr.kind() == Kind.NULL
                || (expr instanceof Expr.Literal && expr.kind() == Kind.TEXT && kind.isTemporal())) {
            return parsed(kind, expr);
        } else if (kind == Kind.DOUBLE && expr.kind() == Kind.NUMBER) {
            return expr instanceof Expr.Literal literal && literal.value() instanceof Number value
                    ? ofDouble(value.doubleValue())
                    : cast(expr, Types.float64());
        } else if (kind == Kind.TIMESTAMP && expr.kind() == Kind.DATE) {
            return expr instanceof Expr.Literal literal && literal.value() instanceof LocalDate date
                    ? new Expr.Literal(kind, date.atStartOfDay())
                    : cast(expr, Types.timestamp());
        }
        throw new InvalidInputException(nameOf(expr.kind()) + " stands where " + nameOf(kind) + " is needed");
    }

    /** Reads a text literal as a value of another kind. A NULL stays one. */
    static Expr parsed(Kind kind, Expr literal) {
        if (!(literal instanceof Expr.Literal given && given.value() instanceof String text)) {
            return new Expr.Literal(kind, null);
        }
        try {
            return switch (kind) {
                case TEXT, NULL -> literal;
                case BOOLEAN ->
                    new Expr.Literal(
                            kind, Keywords.parseChoice(text.strip().toLowerCase(Locale.ROOT), Keywords.BOOLEANS));
                case NUMBER -> ofNumber(new BigDecimal(text.strip()));
                case DOUBLE -> ofDouble(new BigDecimal(text.strip()).doubleValue());
                case DATE -> ofTime(Types.date(), LocalDate.parse(text.strip()));
                case TIMESTAMP ->
                    ofTime(
                            Types.timestamp(),
                            LocalDateTime.parse(text.strip().replace(' ', 'T') + (text.contains(":") ? "" : "T00:00")));
            };
        } catch (DateTimeException | NumberFormatException e) {
            throw new InvalidInputException(
                    "this text is not " + nameOf(kind)
                            + (kind.isTemporal() ? "; write it as 2026-01-31 or 2026-01-31 23:59:00" : ""),
                    e);
        }
    }

    static Expr ofNumber(BigDecimal number) {
        InvalidInputException.unless(
                number.precision() <= SqlTypes.MAX_DIGITS && Math.abs((long) number.scale()) <= SqlTypes.MAX_DIGITS,
                "an exact number has at most " + SqlTypes.MAX_DIGITS + " digits");
        return new Expr.Literal(Kind.NUMBER, number.setScale(Math.max(0, number.scale())));
    }

    static Expr ofDouble(double number) {
        InvalidInputException.unless(Double.isFinite(number), "this number is too large for a DOUBLE");
        return new Expr.Literal(Kind.DOUBLE, number + 0.0);
    }

    private static Expr ofTime(DateTimeType type, Object time) {
        Port.of("this", type).fromValue(time);
        return new Expr.Literal(Kind.of(type), time);
    }

    private static String nameOf(Kind kind) {
        return switch (kind) {
            case TEXT -> "text";
            case NULL -> "NULL";
            case NUMBER -> "an exact number";
            default -> "a " + kind.name().toLowerCase(Locale.ROOT);
        };
    }
}
