package io.garblekit.table;

import io.garblekit.circuit.Signal;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.circuit.Wires;

/** How one column sorts. */
public record Order(String column, boolean isDescending, boolean hasNullsFirst) {
    /** Returns the ascending order, with nulls last. */
    public static Order by(String column) {
        return new Order(column, false, false);
    }

    public Order descending() {
        return new Order(column, true, hasNullsFirst);
    }

    public Order nullsFirst() {
        return new Order(column, isDescending, true);
    }

    Wires wiresOf(Signal<?> value) {
        Type<?> type = Types.of(value);
        Wires all = type.orderOf(value.wires());
        int width = Types.withoutNull(type).width();
        Wires ofValue = all.slice(0, width);
        Wires ofNull = all.slice(width, all.width() - width);
        return (isDescending ? ofValue.not() : ofValue).append(hasNullsFirst ? ofNull.not() : ofNull);
    }
}
