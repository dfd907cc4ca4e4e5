package io.garblekit.table;

import io.garblekit.circuit.NullableType;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What the circuit checks of a table that one party gives, and what is known of it from then on. */
final class InputChecks {
    private InputChecks() {}

    /** Checks that every row, present or not, has valid values, and that the present ones come first. */
    static RowStream wellFormed(RowStream table) {
        return table.scan(1, (row, carry) -> {
                    for (Schema.Column column : table.schema().columns()) {
                        carry.require(
                                column.type().isValid(row.get(column.name()).wires()));
                    }
                    carry.require(carry.nextBit().and(row.isPresent()).not());
                    carry.keep(row.isPresent().not());
                    return row;
                })
                .with(table.facts().withDense(true));
    }

    static RowStream satisfying(RowStream table, Function<Row, Wire> condition) {
        return table.scan(0, (row, carry) -> {
            carry.require(row.isPresent().not().or(condition.apply(row)));
            return row;
        });
    }

    /** Checks that all rows ascend. If they must be unique too, the table must be dense. */
    static RowStream ascending(RowStream table, List<String> columns, boolean isUnique) {
        Facts facts = table.facts().alsoAscendingBy(columns);
        return inOrder(table, columns, isUnique, true).with(isUnique ? withKey(facts, table, columns) : facts);
    }

    /** Checks on a sorted copy of these columns that no two present rows agree in them, unless in a null. */
    static RowStream unique(RowStream table, List<String> columns) {
        if (table.facts().hasKeyAmong(columns)) {
            return table;
        }
        RowStream kept = table.inMemory();
        inOrder(
                        Ordering.sorted(
                                kept.select(columns),
                                columns.stream().map(Order::by).toList()),
                        columns,
                        true,
                        false)
                .pass(0, List.of(), (rows, none) -> List.of());
        return kept.with(withKey(kept.facts(), table, columns));
    }

    /** One comparison serves for both, with a lowest bit that is set where the last key must be strictly less. */
    private static RowStream inOrder(RowStream table, List<String> columns, boolean isUnique, boolean withAbsent) {
        int width = table.keyWidth(columns);
        return table.scan(width + 1, (row, carry) -> {
            Wires key = row.keyOf(columns);
            Wires last = carry.next(width);
            Wire mustDiffer = carry.nextBit()
                    .and(row.isPresent())
                    .and(row.hasNullIn(columns).not())
                    .and(row.builder().constant(isUnique));
            Wire descends = row.builder()
                    .zeros(1)
                    .append(key)
                    .asUnsigned()
                    .lessThan(mustDiffer.wires().append(last).asUnsigned());
            carry.require(descends.and(row.isPresent().or(row.builder().constant(withAbsent)))
                    .not());
            carry.keep(key, row.isPresent());
            return row;
        });
    }

    private static Facts withKey(Facts facts, RowStream table, List<String> columns) {
        boolean isNullable = columns.stream().anyMatch(column -> table.schema().typeOf(column) instanceof NullableType);
        return facts.withKeys(List.of(new Facts.Key(Set.copyOf(columns), isNullable)));
    }
}
