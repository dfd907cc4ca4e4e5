package io.garblekit.sql.syntax;

import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Kind;
import io.garblekit.sql.plan.Relation;
import io.garblekit.table.Aggregate;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.expression.Expression;

/** The groups and the aggregates of one SELECT. It gives the names of the clauses that come after grouping their meaning. */
final class Aggregation implements Names {
    private record Wanted(Aggregate.Kind kind, boolean isDistinct, Optional<Expr> argument) {}

    private final Catalog catalog;
    private final FromClause from;
    private final Map<Expr, Expr.Col> keys = new LinkedHashMap<>();
    private final Map<Wanted, Expr.Col> aggregates = new LinkedHashMap<>();

    Aggregation(Catalog catalog, FromClause from) {
        this.catalog = catalog;
        this.from = from;
    }

    @Override
    public Expr column(String table, String name) {
        return from.scope().require(table, name);
    }

    @Override
    public Expr aggregate(Aggregate.Kind kind, boolean isDistinct, Optional<Expression> written) {
        boolean takesAnything = List.of(Aggregate.Kind.COUNT, Aggregate.Kind.MIN, Aggregate.Kind.MAX)
                .contains(kind);
        Optional<Expr> argument =
                written.map(from.reader()::read).map(value -> takesAnything ? value : Calls.number(value));
        Kind result = kind == Aggregate.Kind.COUNT
                ? Kind.NUMBER
                : argument.orElseThrow().kind();
        return aggregates.computeIfAbsent(new Wanted(kind, isDistinct, argument), unused -> catalog.fresh(result));
    }

    Expr.Col groupBy(Expr key) {
        InvalidInputException.unless(
                Collections.disjoint(key.columns(), aggregates.values()), "an aggregate cannot stand in GROUP BY");
        return keys.computeIfAbsent(key, unused -> catalog.fresh(key.kind()));
    }

    boolean isEmpty() {
        return keys.isEmpty() && aggregates.isEmpty();
    }

    /** Returns the expression in terms of a group's keys and aggregates. */
    Expr ofGroup(Expr expr) {
        Expr.Col key = keys.get(expr);
        if (key != null) {
            return key;
        } else if (expr instanceof Expr.Col column && !aggregates.containsValue(column)) {
            throw new InvalidInputException(
                    from.scope().nameOf(column) + " must be in GROUP BY, or within an aggregate");
        }
        return expr instanceof Expr.Call call ? call.with(this::ofGroup) : expr;
    }

    Relation relation() {
        Map<Expr.Col, Expr> added = new LinkedHashMap<>();
        keys.forEach((key, column) -> added.put(column, from.sortable(key)));
        Map<Expr, Expr.Col> arguments = new HashMap<>(keys);
        Map<Expr.Col, Aggregate> figures = new LinkedHashMap<>();
        aggregates.forEach((wanted, column) -> {
            Optional<Expr.Col> argument = wanted.argument()
                    .map(value -> arguments.computeIfAbsent(value, unused -> catalog.fresh(value.kind())));
            Aggregate aggregate =
                    new Aggregate(column.name(), wanted.kind(), argument.map(Expr.Col::name), wanted.isDistinct());
            wanted.argument()
                    .ifPresent(value -> added.computeIfAbsent(
                            argument.orElseThrow(),
                            unused -> aggregate.needsOrder() ? from.sortable(value) : from.pushedDown(value)));
            figures.put(column, aggregate);
        });
        return new Relation.Group(new Relation.Project(from.relation(), added), List.copyOf(keys.values()), figures);
    }
}
