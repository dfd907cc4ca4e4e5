package io.garblekit.table;

import io.garblekit.circuit.Decimal;
import io.garblekit.circuit.Maybe;
import io.garblekit.circuit.UInt;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.util.List;
import java.util.stream.Stream;

/** Picks out the values that a median or a distinct aggregate takes, as a column that is null in all other rows. */
final class Marks {
    private static final String BEFORE = "#before";
    private static final String AFTER = "#after";

    private Marks() {}

    /** Adds a column that has each value only in the first row of its group that has it. */
    static RowStream firstOfEachValue(RowStream table, List<String> keys, String column, String name) {
        List<String> order = withColumn(keys, column);
        int width = table.keyWidth(order);
        return Ordering.ascending(table, order).scan(width + 1, (row, carry) -> {
            Wires key = row.keyOf(order);
            Wire wasSeen = Carry.same(key, carry.next(width), row.builder()).and(carry.nextBit());
            carry.keep(key, wasSeen.or(row.isPresent()));
            return row.with(name, Maybe.from(row.get(column)).nullIf(wasSeen));
        });
    }

    /** Adds a column that has only the middle value of each group, or its two middle ones. */
    static RowStream middleValues(RowStream table, List<String> keys, String column, String name) {
        RowStream sorted = Ordering.ascending(table, withColumn(keys, column));
        RowStream counted = counted(counted(sorted, keys, column, BEFORE).reversed(), keys, column, AFTER);
        return counted.map(row -> {
                    Decimal gap = Decimal.of(row.get(BEFORE, UInt.class))
                            .subtract(Decimal.of(row.get(AFTER, UInt.class)))
                            .abs();
                    return row.select(table.schema().names())
                            .with(
                                    name,
                                    Maybe.from(row.get(column))
                                            .nullIf(gap.constant(1).lessThan(gap)));
                })
                .reversed()
                .with(sorted.facts());
    }

    /** Adds how many values of its group have come before each row. */
    private static RowStream counted(RowStream table, List<String> keys, String column, String name) {
        int width = table.keyWidth(keys);
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(table.rows());
        return table.scan(width + bits, (row, carry) -> {
            Wires key = row.keyOf(keys);
            Wire isSameGroup = Carry.same(key, carry.next(width), row.builder());
            UInt count = carry.next(bits).and(isSameGroup).asUnsigned();
            carry.keep(
                    key,
                    count.add(row.isPresent()
                            .and(row.hasNullIn(List.of(column)).not())
                            .wires()
                            .asUnsigned()));
            return row.with(name, count);
        });
    }

    private static List<String> withColumn(List<String> keys, String column) {
        return Stream.concat(keys.stream(), Stream.of(column)).distinct().toList();
    }
}
