package io.garblekit.sql.plan;

import io.garblekit.circuit.Type;
import java.util.List;

/**
 * A table as its CREATE TABLE declares it.
 *
 * @param name it starts with the owner and a dot only if another owner has a table of the same name
 * @param keys the lists of columns in which no two rows agree, unless in a null
 * @param checks the conditions of CHECK that the columns' types do not state already. No row makes one false.
 */
public record TableDefinition(
        String name, String owner, List<Column> columns, List<List<Expr.Col>> keys, List<Check> checks) {
    public record Column(String name, Expr.Col id, Type<?> type) {}

    public record Check(Expr condition, String text) {}

    /** Returns whether the name, with or without an owner before it, could mean this table. */
    public boolean isCalled(String written) {
        String bare = name.startsWith(owner + ".") ? name.substring(owner.length() + 1) : name;
        return written.equalsIgnoreCase(bare) || written.equalsIgnoreCase(owner + "." + bare);
    }

    public TableDefinition withOwnerInName() {
        return new TableDefinition(owner + "." + name, owner, columns, keys, checks);
    }

    public int indexOf(Expr.Col id) {
        return columns.stream().map(Column::id).toList().indexOf(id);
    }

    public Column column(Expr.Col id) {
        return columns.get(indexOf(id));
    }
}
