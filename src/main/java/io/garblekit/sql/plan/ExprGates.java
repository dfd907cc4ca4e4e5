package io.garblekit.sql.plan;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.DateTime;
import io.garblekit.circuit.DateTimeType;
import io.garblekit.circuit.Decimal;
import io.garblekit.circuit.DecimalType;
import io.garblekit.circuit.FloatType;
import io.garblekit.circuit.IeeeFloat;
import io.garblekit.circuit.Maybe;
import io.garblekit.circuit.Signal;
import io.garblekit.circuit.Text;
import io.garblekit.circuit.TextChange;
import io.garblekit.circuit.TextType;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.circuit.Wire;
import io.garblekit.table.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/** The gates of expressions on one row. An owner runs the same gates in the clear, so there is one meaning of each operator. */
final class ExprGates {
    private static final int EXTRA_PLACES = 6;

    /** A double of at least this size is a whole number. */
    private static final BigInteger WHOLE_DOUBLES = BigInteger.ONE.shiftLeft(53);

    private final Row row;
    private final IdentityHashMap<Expr, Maybe<?>> known = new IdentityHashMap<>();

    private ExprGates(Row row) {
        this.row = row;
    }

    static Signal<?> valueOf(Expr expr, Row row) {
        return new ExprGates(row).of(expr).simplest();
    }

    static Wire isTrue(Expr condition, Row row) {
        return is(true, new ExprGates(row).of(condition));
    }

    private Maybe<?> of(Expr expr) {
        Maybe<?> value = known.get(expr);
        if (value == null) {
            if (expr instanceof Expr.Call call) {
                value = call(
                        call, call.arguments().stream().<Maybe<?>>map(this::of).toList());
            } else {
                value = expr instanceof Expr.Literal literal
                        ? literal(literal)
                        : Maybe.from(row.get(((Expr.Col) expr).name()));
            }
            known.put(expr, value);
        }
        return value;
    }

    private Maybe<?> literal(Expr.Literal literal) {
        CircuitBuilder builder = row.builder();
        Object value = literal.value();
        Signal<?> constant = switch (literal.kind()) {
            case BOOLEAN, NULL -> builder.constant(Objects.equals(value, true));
            case NUMBER -> builder.constant(value instanceof BigDecimal number ? number : BigDecimal.ZERO);
            case DOUBLE -> builder.constant(Types.float64(), Objects.requireNonNullElse(value, 0));
            case TEXT -> builder.constant(value instanceof String text ? text : "");
            case DATE, TIMESTAMP -> {
                DateTimeType type = literal.kind() == Kind.DATE ? Types.date() : Types.timestamp();
                Temporal time = value instanceof Temporal given ? given : type.valueAt(0);
                yield builder.constant(type.between(time, time), time);
            }
        };
        return Maybe.from(constant).nullIf(builder.constant(value == null));
    }

    /** These operators have rules of their own for nulls. All others give null for a null. */
    private Maybe<?> call(Expr.Call call, List<Maybe<?>> arguments) {
        Maybe<?> first = arguments.get(0);
        Maybe<?> last = arguments.get(arguments.size() - 1);
        Wire anyNull = arguments.stream().map(Maybe::isNull).reduce(Wire::or).orElseThrow();
        return switch (call.op()) {
            case AND, OR -> {
                boolean deciding = call.op() == Expr.Op.OR;
                Wire isDecided = arguments.stream()
                        .map(each -> is(deciding, each))
                        .reduce(Wire::or)
                        .orElseThrow();
                yield Maybe.of(deciding ? isDecided : isDecided.not()).nullIf(anyNull.and(isDecided.not()));
            }
            case IS_NULL -> Maybe.of(first.isNull());
            case IF -> {
                Wire holds = is(true, first);
                yield Maybe.from(choose(holds, arguments.get(1), last))
                        .nullIf(holds.select(arguments.get(1).isNull(), last.isNull()));
            }
            case COALESCE, LEAST, GREATEST -> {
                Wire prefersLast = switch (call.op()) {
                    case LEAST -> less(last.value(), first.value());
                    case GREATEST -> less(first.value(), last.value());
                    default -> row.builder().constant(false);
                };
                yield Maybe.from(choose(
                                first.isNull().or(prefersLast.and(last.isNull().not())), last, first))
                        .nullIf(first.isNull().and(last.isNull()));
            }
            default -> Maybe.from(ofValues(call, first.value(), last.value())).nullIf(anyNull);
        };
    }

    private static Signal<?> ofValues(Expr.Call call, Signal<?> a, Signal<?> b) {
        return switch (call.op()) {
            case NOT -> ((Wire) a).not();
            case EQUAL -> equal(a, b);
            case LESS -> less(a, b);
            case CAST -> cast(a, (Type<?>) requireNonNull(call.parameter()));
            case EXTRACT -> extract((DateTime) a, String.valueOf(call.parameter()));
            case PLUS_DAYS -> ((DateTime) a).plusDays((Decimal) b);
            case SINCE -> ((DateTime) a).since((DateTime) b, (ChronoUnit) requireNonNull(call.parameter()));
            case CHANGE_TEXT -> ((Text) a).changed((TextChange) requireNonNull(call.parameter()));
            default ->
                a instanceof Decimal number
                        ? ofDecimals(call, number, (Decimal) b)
                        : ofDoubles(call, (IeeeFloat) a, (IeeeFloat) b);
        };
    }

    private static Signal<?> ofDecimals(Expr.Call call, Decimal a, Decimal b) {
        return switch (call.op()) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> a.divide(b, Math.max(a.type().scale(), b.type().scale()) + EXTRA_PLACES);
            case REMAINDER -> a.remainder(b);
            case NEGATE -> a.negate();
            case ABS -> a.abs();
            default -> a.round(Math.min(a.type().scale(), placesOf(call)));
        };
    }

    /** SQL has one zero, so that equal doubles have equal wires. */
    private static Signal<?> ofDoubles(Expr.Call call, IeeeFloat a, IeeeFloat b) {
        IeeeFloat result = switch (call.op()) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> a.divide(b);
            case NEGATE -> a.negate();
            case ABS -> a.abs();
            default -> {
                BigInteger most = WHOLE_DOUBLES.multiply(BigInteger.TEN.pow(placesOf(call)));
                yield a.cast(new DecimalType(most.negate(), most, placesOf(call)))
                        .map(rounded -> IeeeFloat.of(rounded, a.type()))
                        .orElse(a);
            }
        };
        return call.op() == Expr.Op.DIVIDE
                ? Maybe.of(result.withoutNegativeZero()).nullIf(b.isZero())
                : result.withoutNegativeZero();
    }

    private static Signal<?> cast(Signal<?> value, Type<?> target) {
        if (value instanceof Text text) {
            return text.within(((TextType) target).length());
        } else if (value instanceof DateTime time) {
            return ((DateTimeType) target).hasTime() ? time.toTimestamp() : time.toDate();
        } else if (value instanceof IeeeFloat number) {
            return target instanceof DecimalType type
                    ? number.cast(type)
                    : target instanceof FloatType ? number : number.isZero().not();
        }
        Decimal number = value instanceof Wire bit ? Decimal.of(bit) : (Decimal) value;
        if (target instanceof FloatType type) {
            return IeeeFloat.of(number, type);
        }
        return target instanceof DecimalType type
                ? number.cast(type)
                : number.isZero().not();
    }

    private static Decimal extract(DateTime time, String field) {
        return switch (field) {
            case "YEAR" -> time.year();
            case "QUARTER" -> time.quarter();
            case "MONTH" -> time.month();
            case "DAY" -> time.day();
            case "HOUR" -> time.hour();
            case "MINUTE" -> time.minute();
            default -> time.second();
        };
    }

    private static Wire equal(Signal<?> a, Signal<?> b) {
        Type<?> both = Types.union(Types.of(a), Types.of(b));
        return both.convert(a).wires().xor(both.convert(b).wires()).isZero();
    }

    private static Wire less(Signal<?> a, Signal<?> b) {
        Type<?> both = Types.union(Types.of(a), Types.of(b));
        return both.orderOf(both.convert(a).wires())
                .asUnsigned()
                .lessThan(both.orderOf(both.convert(b).wires()).asUnsigned());
    }

    /** A value that is always null adds nothing to the type. */
    private static Signal<?> choose(Wire condition, Maybe<?> ifTrue, Maybe<?> ifFalse) {
        if (ifTrue.isNull().isAlways(true) || ifFalse.isNull().isAlways(true)) {
            return (ifTrue.isNull().isAlways(true) ? ifFalse : ifTrue).value();
        }
        Type<?> both = Types.union(Types.of(ifTrue.value()), Types.of(ifFalse.value()));
        return both.on(condition.select(
                both.convert(ifTrue.value()).wires(),
                both.convert(ifFalse.value()).wires()));
    }

    private static Wire is(boolean wanted, Maybe<?> condition) {
        Wire value = (Wire) condition.value();
        return condition.isNull().not().and(wanted ? value : value.not());
    }

    private static int placesOf(Expr.Call call) {
        return (Integer) requireNonNull(call.parameter());
    }
}
