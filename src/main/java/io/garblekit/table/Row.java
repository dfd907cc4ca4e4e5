package io.garblekit.table;

import io.garblekit.annotation.Internal;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Maybe;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Signal;
import io.garblekit.circuit.Types;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.security.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Any one row of a table, in a circuit that is being built. A function of a row is asked more than once, and must give the same gates. */
public final class Row {
    private final Wire isPresent;
    private final Map<String, Signal<?>> values;

    private Row(Wire isPresent, Map<String, Signal<?>> values) {
        this.isPresent = isPresent;
        this.values = values;
    }

    /** Returns a row without columns. */
    @Internal
    public static Row of(Wire isPresent) {
        return new Row(isPresent, Map.of());
    }

    /** Returns a row of fresh inputs, on which a function can be tried to learn the types of its results. */
    @Internal
    public static Row sample(Schema schema) {
        return on(schema, new CircuitBuilder().input("row", schema.width(), Port.Format.NUMBER_LSB_FIRST));
    }

    static Row on(Schema schema, Wires wires) {
        Map<String, Signal<?>> values = new LinkedHashMap<>();
        int first = 1;
        for (Schema.Column column : schema.columns()) {
            values.put(
                    column.name(),
                    column.type().on(wires.slice(first, column.type().width())));
            first += column.type().width();
        }
        return new Row(wires.get(0), values);
    }

    /** Returns the builder, for constants. */
    public CircuitBuilder builder() {
        return isPresent.builder();
    }

    public Signal<?> get(String column) {
        Signal<?> value = values.get(column);
        if (value == null) {
            throw new InvalidInputException("the table has no column '" + column + "'; it has " + values.keySet());
        }
        return value;
    }

    /** Returns the value of a column that cannot be null, such as {@code get("amount", Decimal.class)}. */
    public <S extends Signal<S>> S get(String column, Class<S> kind) {
        return checked(column, get(column), kind);
    }

    /** Returns the value of a column that may be null. */
    public <S extends Signal<S>> Maybe<S> maybe(String column, Class<S> kind) {
        Maybe<?> value = Maybe.from(get(column));
        return Maybe.of(checked(column, value.value(), kind)).nullIf(value.isNull());
    }

    /** Returns the row with one more column, or with this one replaced. */
    @Internal
    public Row with(String column, Signal<?> value) {
        Map<String, Signal<?>> more = new LinkedHashMap<>(values);
        more.put(column, value);
        return new Row(isPresent, more);
    }

    @Internal
    public Row select(List<String> columns) {
        Map<String, Signal<?>> some = new LinkedHashMap<>();
        columns.forEach(column -> some.put(column, get(column)));
        return new Row(isPresent, some);
    }

    @Internal
    public Schema schema() {
        return new Schema(values.entrySet().stream()
                .map(value -> new Schema.Column(value.getKey(), Types.of(value.getValue())))
                .toList());
    }

    /** Returns the wires of the schema's columns, in the schema's types. */
    @Internal
    public Wires wiresAs(Schema schema) {
        return isPresent
                .wires()
                .append(Wires.concat(schema.columns().stream()
                        .map(column -> column.type().convert(get(column.name())).wires())
                        .toList()));
    }

    /** Returns wires that, as an unsigned number, order rows by these columns, ascending and with nulls last. */
    @Internal
    public Wires keyOf(List<String> columns) {
        return keyIn(columns.stream().map(Order::by).toList());
    }

    Wires keyIn(List<Order> orders) {
        Wires key = Wires.of();
        for (Order order : orders) {
            key = order.wiresOf(get(order.column())).append(key);
        }
        return key;
    }

    Wire isPresent() {
        return isPresent;
    }

    Wire hasNullIn(List<String> columns) {
        return columns.stream()
                .map(column -> Maybe.from(get(column)).isNull())
                .reduce(builder().constant(false), Wire::or);
    }

    Row presentIf(Wire condition) {
        return new Row(condition, values);
    }

    Row with(Row other) {
        Map<String, Signal<?>> more = new LinkedHashMap<>(values);
        more.putAll(other.values);
        return new Row(isPresent, more);
    }

    /** Returns the row with zeros in these columns if it is absent. */
    Row clearedIfAbsent(List<String> columns) {
        Row row = this;
        for (String column : columns) {
            row = row.with(column, get(column).with(get(column).wires().and(isPresent)));
        }
        return row;
    }

    Row nullIf(Wire condition) {
        Map<String, Signal<?>> nulled = new LinkedHashMap<>();
        values.forEach((column, value) -> nulled.put(column, Maybe.from(value).nullIf(condition)));
        return new Row(isPresent, nulled);
    }

    private static <S> S checked(String column, Signal<?> value, Class<S> kind) {
        if (!kind.isInstance(value)) {
            throw new InvalidInputException(
                    "the column " + column + " is " + Types.of(value) + ", not a " + kind.getSimpleName());
        }
        return kind.cast(value);
    }
}
