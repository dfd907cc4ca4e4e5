package io.garblekit.sql.syntax;

import static java.util.Objects.requireNonNull;

import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Relation;
import io.garblekit.table.Aggregate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;

/** Reads one SELECT that is no union: its list of columns, GROUP BY, HAVING, DISTINCT, and the expressions of its ORDER BY. */
final class SelectClauses {
    /** An expression of the list, or of ORDER BY, with what it was read from. */
    private record Item(String name, Expr expr, Object written) {}

    /** The rows, and a column for each expression of ORDER BY. */
    record Result(Selection rows, List<Expr.Col> sortKeys) {}

    private final SqlText text;
    private final Catalog catalog;
    private final FromClause from;
    private final Aggregation aggregation;
    private final List<Item> items = new ArrayList<>();

    SelectClauses(SqlText text, Catalog catalog, FromClause from) {
        this.text = text;
        this.catalog = catalog;
        this.from = from;
        this.aggregation = new Aggregation(catalog, from);
    }

    Result read(PlainSelect select, List<Expression> orderBy) {
        select.getSelectItems().forEach(this::addItem);
        if (select.getGroupBy() != null) {
            for (Expression key : select.getGroupBy().getGroupByExpressionList()) {
                Expr expr = byNumber(key).orElseGet(() -> withAliases().read(key));
                text.at(key, () -> aggregation.groupBy(expr));
            }
        }
        Optional<Item> having = Optional.ofNullable(select.getHaving())
                .map(written -> new Item("", withAliases().condition(written), written));
        List<Item> sortKeys = orderBy.stream()
                .map(key -> new Item(
                        "",
                        byNumber(key)
                                .or(() -> byAlias(key))
                                .orElseGet(() -> withAliases().read(key)),
                        key))
                .toList();

        boolean isGrouped = !aggregation.isEmpty() || having.isPresent();
        Function<Item, Expr> finished = item -> isGrouped
                ? text.at(item.written(), () -> aggregation.ofGroup(item.expr()))
                : from.pushedDown(item.expr());
        Map<Expr, Expr.Col> computed = new LinkedHashMap<>();
        Function<Item, Expr.Col> columnOf = item -> {
            Expr expr = finished.apply(item);
            return expr instanceof Expr.Col column
                    ? column
                    : computed.computeIfAbsent(expr, unused -> catalog.fresh(expr.kind()));
        };
        Scope scope = new Scope(items.stream()
                .map(item -> new Scope.Named("", item.name(), columnOf.apply(item)))
                .toList());
        List<Expr.Col> sortColumns = sortKeys.stream().map(columnOf).toList();

        Relation rows = isGrouped ? aggregation.relation() : from.relation();
        if (having.isPresent()) {
            rows = new Relation.Filter(rows, finished.apply(having.get()));
        }
        Map<Expr.Col, Expr> added = new LinkedHashMap<>();
        computed.forEach((expr, column) -> added.put(column, expr));
        Result result = new Result(new Selection(new Relation.Project(rows, added), scope), sortColumns);
        return select.getDistinct() == null ? result : distinct(result, select);
    }

    private void addItem(SelectItem<?> item) {
        Expression written = item.getExpression();
        if (written instanceof AllColumns) {
            String table =
                    written instanceof AllTableColumns all ? all.getTable().getName() : "";
            text.requireSame(
                    item,
                    written instanceof AllTableColumns all ? all.getTable().getFullyQualifiedName() + ".*" : "*");
            text.at(written, () -> from.scope().of(Scope.unquoted(table)))
                    .forEach(column -> items.add(new Item(column.name(), column.column(), written)));
            return;
        }
        Alias alias = item.getAlias();
        text.requireSame(item, written + (alias == null ? "" : (alias.isUseAs() ? " AS " : " ") + alias.getName()));
        String name = alias != null
                ? alias.getName()
                : written instanceof Column column ? column.getColumnName() : written.toString();
        items.add(new Item(
                alias != null || written instanceof Column ? Scope.unquoted(name) : name,
                new ExpressionReader(text, aggregation).read(written),
                written));
    }

    /** The copies make the groups' columns new ones, of which no table's key says anything. */
    private Result distinct(Result all, PlainSelect select) {
        if (!all.rows().columns().containsAll(all.sortKeys())) {
            throw text.refuse(select, "with DISTINCT, ORDER BY can only name selected columns");
        }
        Map<Expr.Col, Expr.Col> copyOf = new LinkedHashMap<>();
        Map<Expr.Col, Expr> added = new LinkedHashMap<>();
        all.rows()
                .columns()
                .forEach(column ->
                        added.put(copyOf.computeIfAbsent(column, unused -> catalog.fresh(column.kind())), column));
        Scope scope = new Scope(all.rows().scope().columns().stream()
                .map(each -> new Scope.Named("", each.name(), requireNonNull(copyOf.get(each.column()))))
                .toList());
        Relation groups = new Relation.Group(
                new Relation.Project(all.rows().relation(), added), List.copyOf(copyOf.values()), Map.of());
        return new Result(
                new Selection(groups, scope),
                all.sortKeys().stream().map(copyOf::get).toList());
    }

    /** A name that no table has may be that of a selected column. */
    private ExpressionReader withAliases() {
        return new ExpressionReader(text, new Names() {
            @Override
            public Expr column(String table, String name) {
                return (table.isEmpty() && from.scope().find(table, name).isEmpty()
                                ? itemNamed(name)
                                : Optional.<Expr>empty())
                        .orElseGet(() -> aggregation.column(table, name));
            }

            @Override
            public Expr aggregate(Aggregate.Kind kind, boolean isDistinct, Optional<Expression> argument) {
                return aggregation.aggregate(kind, isDistinct, argument);
            }
        });
    }

    private Optional<Expr> byNumber(Expression key) {
        return placeAmong(text, key, items.size()).map(place -> items.get(place).expr());
    }

    private Optional<Expr> byAlias(Expression key) {
        return key instanceof Column column && column.getTable() == null
                ? text.at(key, () -> itemNamed(Scope.unquoted(column.getColumnName())))
                : Optional.empty();
    }

    private Optional<Expr> itemNamed(String name) {
        List<Expr> found = items.stream()
                .filter(item -> item.name().equalsIgnoreCase(name))
                .map(Item::expr)
                .distinct()
                .toList();
        InvalidInputException.unless(found.size() <= 1, "several selected columns are named " + name);
        return found.stream().findFirst();
    }

    /** Returns the place, from 0, of the selected column that a whole number names. */
    static Optional<Integer> placeAmong(SqlText text, Expression key, int columns) {
        if (!(key instanceof LongValue)) {
            return Optional.empty();
        }
        return Optional.of(IntStream.range(0, columns)
                .filter(place -> key.toString().equals(Integer.toString(place + 1)))
                .findFirst()
                .orElseThrow(() -> text.refuse(key, "there is no selected column " + key)));
    }
}
