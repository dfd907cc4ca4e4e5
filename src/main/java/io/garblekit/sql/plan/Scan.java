package io.garblekit.sql.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A party's table, with the conditions and the expressions that need no other table. They are added as the query is read. */
public final class Scan implements Relation {
    private final TableDefinition table;
    private final Map<Expr, Expr.Col> derived = new LinkedHashMap<>();
    private final List<Expr> filters = new ArrayList<>();
    private final List<List<Expr.Col>> keys;

    public Scan(TableDefinition table) {
        this.table = table;
        this.keys = new ArrayList<>(table.keys());
    }

    public TableDefinition table() {
        return table;
    }

    @Override
    public List<Expr.Col> columns() {
        return Stream.concat(table.columns().stream().map(TableDefinition.Column::id), derived.values().stream())
                .toList();
    }

    public boolean hasAllOf(Expr expr) {
        return expr.columns().stream().allMatch(column -> table.indexOf(column) >= 0);
    }

    /** Returns the column that has this expression of the table's own columns. */
    public Expr.Col derive(Expr expr, Function<Kind, Expr.Col> fresh) {
        return expr instanceof Expr.Col column
                ? column
                : derived.computeIfAbsent(expr, unused -> fresh.apply(expr.kind()));
    }

    public void filter(Expr condition) {
        filters.add(condition);
    }

    /** A join that compares a key through LOWER, UPPER or TRIM needs it to be unique in that form. */
    public void joinOn(List<Expr.Col> joined) {
        for (List<Expr.Col> key : table.keys()) {
            List<Expr.Col> form = key.stream()
                    .flatMap(column -> joined.stream()
                            .filter(each -> chainOf(each)
                                    .filter(chain -> chain.column().equals(column))
                                    .isPresent())
                            .limit(1))
                    .toList();
            if (form.size() == key.size() && !keys.contains(form)) {
                keys.add(form);
            }
        }
    }

    List<Expr> filters() {
        return filters;
    }

    /** Returns the declared keys, and then the forms of them that joins need. */
    List<List<Expr.Col>> keys() {
        return keys;
    }

    /** Returns what the column is, in the table's own columns. */
    Expr definitionOf(Expr.Col column) {
        return derived.entrySet().stream()
                .filter(entry -> entry.getValue().equals(column))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(column);
    }

    Optional<TextChain> chainOf(Expr.Col column) {
        return TextChain.of(definitionOf(column)).filter(chain -> table.indexOf(chain.column()) >= 0);
    }
}
