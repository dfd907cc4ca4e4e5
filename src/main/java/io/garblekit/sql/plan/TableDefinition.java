package io.garblekit.sql.plan;

import io.garblekit.circuit.Type;
import java.util.List;

/**
 * A table as its CREATE TABLE declares it.
 *
 * @param keys the lists of columns in which no two rows agree, unless in a null
 * @param checks the conditions of CHECK that the columns' types do not state already. No row makes one false.
 */
public record TableDefinition(
        String name, String owner, List<Column> columns, List<List<Expr.Col>> keys, List<Check> checks) {
    public record Column(String name, Expr.Col id, Type<?> type) {}

    public record Check(Expr condition, String text) {}

    public int indexOf(Expr.Col id) {
        return columns.stream().map(Column::id).toList().indexOf(id);
    }

    public Column column(Expr.Col id) {
        return columns.get(indexOf(id));
    }
}
