package io.garblekit.sql.plan;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Wires;
import io.garblekit.memory.Bits;
import io.garblekit.table.Row;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A function of some columns of one row, as a circuit that an owner runs in the clear. */
record ClearRow(Circuit circuit) {
    /** The function's wires become one output. */
    static ClearRow of(Map<Expr.Col, Type<?>> columns, Function<Row, Wires> function) {
        CircuitBuilder builder = new CircuitBuilder();
        Row row = Row.of(builder.constant(true));
        for (Map.Entry<Expr.Col, Type<?>> column : columns.entrySet()) {
            row = row.with(
                    column.getKey().name(),
                    column.getValue()
                            .on(builder.input(
                                    Port.of("in" + row.schema().columns().size(), column.getValue()))));
        }
        return new ClearRow(builder.output("out", function.apply(row), Port.Format.NUMBER_LSB_FIRST)
                .build());
    }

    static Map<Expr.Col, Type<?>> typesOf(TableDefinition table, Collection<Expr.Col> columns) {
        Map<Expr.Col, Type<?>> types = new LinkedHashMap<>();
        columns.forEach(column -> types.put(column, table.column(column).type()));
        return types;
    }

    /** Takes the value of each column, by its place among the circuit's. */
    Bits apply(IntFunction<@Nullable Object> valueAt) {
        List<Port> ports = circuit.inputs();
        return circuit.evaluate(Bits.concat(IntStream.range(0, ports.size())
                .mapToObj(index -> ports.get(index).fromValue(valueAt.apply(index)))
                .toList()));
    }
}
