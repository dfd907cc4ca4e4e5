package io.garblekit.table;

import io.garblekit.circuit.Decimal;
import io.garblekit.circuit.DecimalType;
import io.garblekit.circuit.Maybe;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.circuit.UInt;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A running sum, least or greatest of one value of each row. On wires it is that figure, and whether any value has come. */
record Accumulator(Kind kind, Function<Row, Maybe<?>> valueOf, Type<?> type) {
    enum Kind {
        SUM,
        LEAST,
        GREATEST
    }

    /** The sample shows the values' type. A sum gets a type that holds so many of them. */
    static Accumulator of(Kind kind, Function<Row, Maybe<?>> valueOf, Row sample, int rows) {
        Type<?> type = Types.of(valueOf.apply(sample).value());
        return new Accumulator(kind, valueOf, kind == Kind.SUM ? ((DecimalType) type).sumOf(rows) : type);
    }

    int width() {
        return type.width() + 1;
    }

    /** Returns the figure, which is null if no value has come. */
    Maybe<?> resultOf(Wires state) {
        return Maybe.from(type.on(figureIn(state))).nullIf(state.last().not());
    }

    /** Returns the state after the present ones of these rows. Adding many at once takes half the gates of adding each. */
    Wires after(Wires state, List<Row> rows, List<Wire> isMember) {
        Wires figure = figureIn(state);
        Wire hasValue = state.last();
        List<Decimal> addends = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            Maybe<?> value = valueOf.apply(rows.get(row));
            Wire counts = isMember.get(row).and(value.isNull().not());
            Wires wires = value.value().wires();
            if (kind == Kind.SUM) {
                addends.add(((Decimal) value.value()).type().sumOf(1).on(wires.and(counts)));
            } else {
                UInt offered = type.orderOf(wires).asUnsigned();
                UInt held = type.orderOf(figure).asUnsigned();
                Wire isBetter = kind == Kind.LEAST ? offered.lessThan(held) : held.lessThan(offered);
                figure = counts.and(isBetter.or(hasValue.not())).select(wires, figure);
            }
            hasValue = hasValue.or(counts);
        }
        if (kind == Kind.SUM) {
            addends.add((Decimal) type.on(figure));
            figure = type.convert(Decimal.sum(addends)).wires();
        }
        return figure.append(hasValue.wires());
    }

    private Wires figureIn(Wires state) {
        return state.slice(0, type.width());
    }
}
