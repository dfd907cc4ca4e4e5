package io.garblekit.sql.plan;

import io.garblekit.circuit.TextChange;
import io.garblekit.circuit.TextType;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.security.InvalidInputException;
import io.garblekit.table.TableCircuit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks an owner's rows against its table's declaration, before any peer is contacted. No error quotes a value. */
public final class RowChecks {
    /** Says where something is, for an error. Rows and columns count from 0. */
    public interface Places {
        String row(int row);

        String cell(int row, int column);
    }

    private final Scan scan;
    private final TableDefinition table;
    private final Places places;

    public RowChecks(Scan scan, Places places) {
        this.scan = scan;
        this.table = scan.table();
        this.places = places;
    }

    /** Returns the rows with each value in the form that its type gives back. */
    public List<List<@Nullable Object>> checked(List<? extends List<?>> given) {
        InvalidInputException.unless(
                given.size() <= TableCircuit.MAX_ROWS,
                "the table " + table.name() + " has more than " + TableCircuit.MAX_ROWS + " rows");
        List<List<@Nullable Object>> rows = IntStream.range(0, given.size())
                .mapToObj(row -> typed(given.get(row), row))
                .toList();
        table.checks().forEach(check -> requireMet(check, rows));
        scan.keys()
                .forEach(key -> requireUnique(
                        key.stream()
                                .map(column -> scan.chainOf(column).orElseThrow())
                                .toList(),
                        rows));
        return rows;
    }

    private List<@Nullable Object> typed(List<?> values, int row) {
        if (values.size() != table.columns().size()) {
            throw new InvalidInputException(places.row(row) + ": it has " + values.size()
                    + " values, and the table has " + table.columns().size() + " columns");
        }
        List<@Nullable Object> typed = new ArrayList<>(values.size());
        for (TableDefinition.Column column : table.columns()) {
            try {
                typed.add(typed(column.type(), values.get(typed.size())));
            } catch (InvalidInputException e) {
                throw new InvalidInputException(places.cell(row, typed.size()) + ": the value " + e.getMessage(), e);
            }
        }
        return typed;
    }

    private static @Nullable Object typed(Type<?> type, @Nullable Object value) {
        if (value instanceof String text && Types.withoutNull(type) instanceof TextType texts) {
            texts.requireHolds(text);
            return text;
        }
        Object held = type.decode(type.encode(value));
        // Adding zero turns −0 into 0.
        return held instanceof Double number ? Double.valueOf(number + 0.0) : held;
    }

    private void requireMet(TableDefinition.Check check, List<List<@Nullable Object>> rows) {
        int[] columns =
                check.condition().columns().stream().mapToInt(table::indexOf).toArray();
        ClearRow test = ClearRow.of(
                ClearRow.typesOf(table, check.condition().columns()),
                row -> ExprGates.isTrue(check.condition(), row).wires());
        for (int row = 0; row < rows.size(); row++) {
            List<@Nullable Object> values = rows.get(row);
            if (test.apply(input -> values.get(columns[input])).get(0) == 0) {
                throw new InvalidInputException((columns.length == 0 ? places.row(row) : places.cell(row, columns[0]))
                        + ": the value does not meet CHECK (" + check.text() + ")");
            }
        }
    }

    private void requireUnique(List<TextChain> key, List<List<@Nullable Object>> rows) {
        int[] columns =
                key.stream().mapToInt(chain -> table.indexOf(chain.column())).toArray();
        Map<List<@Nullable Object>, Integer> seen = new HashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            List<@Nullable Object> values = new ArrayList<>(columns.length);
            for (int part = 0; part < columns.length; part++) {
                values.add(
                        TextChain.apply(key.get(part).changes(), rows.get(row).get(columns[part])));
            }
            Integer earlier = values.contains(null) ? null : seen.putIfAbsent(values, row);
            if (earlier != null) {
                List<String> changes = key.stream()
                        .flatMap(chain -> chain.changes().stream())
                        .map(TextChange::name)
                        .distinct()
                        .toList();
                throw new InvalidInputException(places.cell(row, columns[0]) + ": the key is repeated from "
                        + places.row(earlier)
                        + (changes.isEmpty() ? "" : ", once the join has applied " + String.join(" and ", changes))
                        + ", and must be unique");
            }
        }
    }
}
