package io.garblekit.sql.plan;

import io.garblekit.circuit.TextChange;
import io.garblekit.circuit.Type;
import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An expression whose names have been resolved, and whose operands have been cast to the kinds that it takes. */
public sealed interface Expr {
    Kind kind();

    /** A column of any table of the query, or one that is computed. Its number is unique in the query. */
    record Col(int id, Kind kind) implements Expr {
        /** Returns its name in the circuit's tables. */
        public String name() {
            return "c" + id;
        }

        static List<String> names(Collection<Col> columns) {
            return columns.stream().map(Col::name).toList();
        }
    }

    record Literal(Kind kind, @Nullable Object value) implements Expr {
        public static final Literal TRUE = new Literal(Kind.BOOLEAN, true);
    }

    /** The parameter is what the operator's comment names, if anything. */
    record Call(
            Op op,
            Kind kind,
            List<Expr> arguments,
            @Nullable Object parameter) implements Expr {
        /** Operators such as BETWEEN repeat an operand, so nesting them could otherwise double the work at each level. */
        private static final int MOST_PARTS = 20_000;

        public Call {
            InvalidInputException.unless(
                    arguments.stream()
                                    .mapToInt(argument -> argument.parts().size())
                                    .sum()
                            < MOST_PARTS,
                    "the expression has more than " + MOST_PARTS + " parts");
        }

        public Call with(UnaryOperator<Expr> change) {
            return new Call(op, kind, arguments.stream().map(change).toList(), parameter);
        }
    }

    enum Op {
        AND,
        OR,
        NOT,
        IS_NULL,
        EQUAL,
        LESS,
        /** Its arguments are a condition, the value if that is true, and the value otherwise. */
        IF,
        /** These three take two arguments, and leave out a null. */
        COALESCE,
        LEAST,
        GREATEST,
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        REMAINDER,
        NEGATE,
        ABS,
        /** Its parameter is the number of decimal places. */
        ROUND,
        /** Its parameter is the {@link Type}. */
        CAST,
        /** Its parameter is the field's name. */
        EXTRACT,
        PLUS_DAYS,
        /** Its parameter is the {@code ChronoUnit}. It counts from the second argument up to the first. */
        SINCE,
        /** Its parameter is the {@link TextChange}. */
        CHANGE_TEXT
    }

    /** Returns this expression and all within it. */
    default List<Expr> parts() {
        List<Expr> parts = new ArrayList<>(List.of(this));
        for (int index = 0; index < parts.size(); index++) {
            if (parts.get(index) instanceof Call call) {
                parts.addAll(call.arguments());
            }
        }
        return parts;
    }

    default List<Col> columns() {
        return parts().stream()
                .filter(Col.class::isInstance)
                .map(Col.class::cast)
                .distinct()
                .toList();
    }

    /** Returns the columns of which it needs more than whether they are null. */
    default List<Col> columnsByValue() {
        if (!(this instanceof Call call)) {
            return columns();
        }
        if (call.op() == Op.IS_NULL && call.arguments().get(0) instanceof Col) {
            return List.of();
        }
        return call.arguments().stream()
                .flatMap(argument -> argument.columnsByValue().stream())
                .distinct()
                .toList();
    }

    default boolean is(Op op) {
        return this instanceof Call call && call.op() == op;
    }

    /** Returns the conditions that must all hold for this one. */
    default List<Expr> conjuncts() {
        return this instanceof Call call && is(Op.AND)
                ? call.arguments().stream()
                        .flatMap(argument -> argument.conjuncts().stream())
                        .toList()
                : List.of(this);
    }
}
