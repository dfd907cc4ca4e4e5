package io.garblekit.table;

import io.garblekit.circuit.Type;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The named columns of a table, in order. On wires, a row is one bit that says whether it is present, and then its values. */
public record Schema(List<Column> columns) {
    public record Column(String name, Type<?> type) {}

    public Schema {
        columns = List.copyOf(columns);
        InvalidInputException.unless(
                columns.stream().map(Column::name).distinct().count() == columns.size(),
                "two columns have the same name");
    }

    public static Schema of(String name, Type<?> type) {
        return new Schema(List.of(new Column(name, type)));
    }

    public Schema and(String name, Type<?> type) {
        return new Schema(Stream.concat(columns.stream(), Stream.of(new Column(name, type)))
                .toList());
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    public Type<?> typeOf(String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow(
                        () -> new InvalidInputException("the table has no column '" + name + "'; it has " + names()))
                .type();
    }

    /** Returns the wires of an input of so many rows. Those that are left over repeat the last row, and are absent. */
    public Bits encode(List<? extends List<?>> rows, int capacity) {
        InvalidInputException.unless(
                rows.size() <= capacity, "the table has " + rows.size() + " rows, and room for " + capacity);
        List<Bits> wires = new ArrayList<>();
        Bits values = encodeRow(
                columns.stream().map(column -> column.type().valueAt(0)).toList(), 0);
        for (int row = 0; row < capacity; row++) {
            values = row < rows.size() ? encodeRow(rows.get(row), row) : values;
            wires.addAll(List.of(row < rows.size() ? Bits.ones(1) : Bits.zeros(1), values));
        }
        return Bits.concat(wires);
    }

    /** Returns the wires of one row. */
    public int width() {
        return 1 + columns.stream().mapToInt(column -> column.type().width()).sum();
    }

    List<@Nullable Object> decode(Bits row) {
        List<@Nullable Object> values = new ArrayList<>();
        int first = 1;
        for (Column column : columns) {
            values.add(column.type().decode(row.slice(first, column.type().width())));
            first += column.type().width();
        }
        return Collections.unmodifiableList(values);
    }

    private Bits encodeRow(List<?> values, int row) {
        InvalidInputException.unless(
                values.size() == columns.size(),
                "row " + (row + 1) + " has " + values.size() + " values, and the table " + columns.size() + " columns");
        List<Bits> wires = new ArrayList<>();
        for (Column column : columns) {
            try {
                wires.add(column.type().encode(values.get(wires.size())));
            } catch (InvalidInputException e) {
                throw new InvalidInputException(
                        "row " + (row + 1) + ", column " + column.name() + ": the value " + e.getMessage(), e);
            }
        }
        return Bits.concat(wires);
    }
}
