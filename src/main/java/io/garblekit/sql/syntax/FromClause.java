package io.garblekit.sql.syntax;

import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Expr.Op;
import io.garblekit.sql.plan.Kind;
import io.garblekit.sql.plan.Relation;
import io.garblekit.sql.plan.Scan;
import io.garblekit.sql.plan.TableDefinition;
import io.garblekit.sql.plan.TextChain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/** Reads FROM and WHERE. It moves each condition, and each expression that makes a row narrower, as near to its table as it can. */
final class FromClause {
    /** Other dialects have joins of these kinds, and the parser may take such a word for an alias. */
    private static final List<String> JOIN_WORDS =
            List.of("ANTI", "SEMI", "ASOF", "POSITIONAL", "NATURAL", "LEFT", "RIGHT", "FULL", "OUTER", "ANY");

    /** One table or subquery. The first has no join. */
    private record Item(Selection rows, Optional<Join> join, List<Expr> conditions, List<Expr> ownFilters) {
        boolean mayBeMissing() {
            return join.filter(Join::isLeft).isPresent();
        }

        boolean hasAllOf(Expr expr) {
            return rows.columns().containsAll(expr.columns());
        }
    }

    private final SqlText text;
    private final Catalog catalog;
    private final List<Item> items = new ArrayList<>();
    private final List<Expr> afterJoins = new ArrayList<>();
    private Scope scope = new Scope(List.of());

    FromClause(SqlText text, Catalog catalog, PlainSelect select, Function<Select, Selection> subqueries) {
        this.text = text;
        this.catalog = catalog;
        add(select.getFromItem(), Optional.empty(), subqueries);
        for (Join join : Objects.requireNonNullElse(select.getJoins(), List.<Join>of())) {
            add(join.getFromItem(), Optional.of(join), subqueries);
        }
        if (select.getWhere() != null) {
            reader().condition(select.getWhere()).conjuncts().forEach(this::place);
        }
    }

    Scope scope() {
        return scope;
    }

    ExpressionReader reader() {
        return new ExpressionReader(text, scope::require);
    }

    /** Returns the expression with those parts that a table can work out by itself replaced by that table's new columns. */
    Expr pushedDown(Expr expr) {
        if (!(expr instanceof Expr.Call call) || expr.columns().isEmpty()) {
            return expr;
        }
        boolean narrows = call.kind() == Kind.BOOLEAN
                || call.is(Op.EXTRACT)
                || isChoiceOfLiterals(call)
                || TextChain.of(call).isPresent();
        return (narrows ? derived(call, false) : Optional.<Expr.Col>empty())
                .<Expr>map(column -> column)
                .orElseGet(() -> call.with(this::pushedDown));
    }

    /** Returns a column of a table that has the expression, so that its owner can sort by it, or else the expression pushed down. */
    Expr sortable(Expr expr) {
        return derived(expr, false).<Expr>map(column -> column).orElseGet(() -> pushedDown(expr));
    }

    /** Call it last, since the joins then have all their conditions. */
    Relation relation() {
        Relation joined = filtered(items.get(0).rows().relation(), items.get(0).ownFilters());
        for (Item item : items.subList(1, items.size())) {
            joined = join(joined, item);
        }
        return filtered(joined, afterJoins);
    }

    private void add(FromItem written, Optional<Join> join, Function<Select, Selection> subqueries) {
        Selection rows = rowsOf(written, subqueries);
        String name = rows.scope().columns().get(0).table();
        if (!name.isEmpty()
                && scope.columns().stream().anyMatch(column -> column.table().equalsIgnoreCase(name))) {
            throw text.refuse(written, "two tables are called " + name + " here; give one an alias");
        }
        scope = scope.and(rows.scope());
        Item item = new Item(rows, join, new ArrayList<>(), new ArrayList<>());
        items.add(item);
        join.ifPresent(each -> readJoin(each, item));
    }

    private Selection rowsOf(FromItem written, Function<Select, Selection> subqueries) {
        Alias alias = written.getAlias();
        if (alias != null
                && !alias.isUseAs()
                && JOIN_WORDS.contains(alias.getName().toUpperCase(Locale.ROOT))) {
            throw new SqlText.Refusal(
                    text.placeOf(alias.getName(), written),
                    alias.getName().toUpperCase(Locale.ROOT) + " is not supported here");
        }
        String suffix = alias == null ? "" : (alias.isUseAs() ? " AS " : " ") + alias.getName();
        if (written instanceof ParenthesedSelect subquery && !(written instanceof LateralSubSelect)) {
            text.requireSame(subquery, "(" + subquery.getSelect() + ")" + suffix);
            Selection rows = subqueries.apply(subquery.getSelect());
            return new Selection(
                    rows.relation(), rows.scope().as(alias == null ? "" : Scope.unquoted(alias.getName())));
        }
        if (!(written instanceof Table table)) {
            throw text.refuse(written, "in FROM, anything but a table or a subquery is not supported");
        }
        text.requireSame(
                table, (table.getSchemaName() == null ? "" : table.getSchemaName() + ".") + table.getName() + suffix);
        Scan scan = text.at(
                table,
                () -> catalog.use(
                        Scope.unquoted(Objects.requireNonNullElse(table.getSchemaName(), "")),
                        Scope.unquoted(table.getName())));
        String name = Scope.unquoted(alias == null ? table.getName() : alias.getName());
        Map<Expr.Col, Expr> copies = new LinkedHashMap<>();
        List<Scope.Named> columns = new ArrayList<>();
        for (TableDefinition.Column column : scan.table().columns()) {
            Expr.Col id = catalog.isShared(scan) ? catalog.fresh(column.id().kind()) : column.id();
            copies.put(id, column.id());
            columns.add(new Scope.Named(name, column.name(), id));
        }
        return new Selection(catalog.isShared(scan) ? new Relation.Project(scan, copies) : scan, new Scope(columns));
    }

    private void readJoin(Join join, Item item) {
        String kind = join.isLeft()
                ? (join.isOuter() ? "LEFT OUTER" : "LEFT")
                : join.isCross() ? "CROSS" : join.isInner() ? "INNER" : "";
        String conditions =
                join.getOnExpressions().stream().limit(1).map(on -> " ON " + on).collect(Collectors.joining());
        text.requireSame(join, (join.isSimple() ? "" : kind + " JOIN ") + join.getFromItem() + conditions);
        if (conditions.isEmpty() != (join.isSimple() || join.isCross())) {
            throw text.refuse(join, "JOIN and LEFT JOIN need ON, and a comma or CROSS JOIN takes none");
        }
        for (Expression on : join.getOnExpressions()) {
            for (Expr condition : reader().condition(on).conjuncts()) {
                if (!join.isLeft()) {
                    place(condition);
                } else if (item.hasAllOf(condition)) {
                    filter(item, condition);
                } else {
                    item.conditions().add(condition);
                }
            }
        }
    }

    /** A condition goes to the last table that it reads, unless that table's rows may be nulls in place of missing ones. */
    private void place(Expr condition) {
        Item last = items.stream()
                .filter(item -> !Collections.disjoint(item.rows().columns(), condition.columns()))
                .reduce((a, b) -> b)
                .orElse(items.get(0));
        if (last.mayBeMissing()) {
            afterJoins.add(condition);
        } else if (last.hasAllOf(condition)) {
            filter(last, condition);
        } else {
            last.conditions().add(condition);
        }
    }

    private static void filter(Item item, Expr condition) {
        if (item.rows().relation() instanceof Scan scan) {
            scan.filter(condition);
        } else {
            item.ownFilters().add(condition);
        }
    }

    private Relation join(Relation left, Item item) {
        Map<Expr.Col, Expr> leftKeys = new LinkedHashMap<>();
        Map<Expr.Col, Expr> rightKeys = new LinkedHashMap<>();
        List<Expr> others = new ArrayList<>();
        for (Expr condition : item.conditions()) {
            List<Expr> sides = condition instanceof Expr.Call call && call.is(Op.EQUAL) ? call.arguments() : List.of();
            List<Expr> own = sides.stream()
                    .filter(side -> !side.columns().isEmpty() && item.hasAllOf(side))
                    .toList();
            List<Expr> earlier = sides.stream()
                    .filter(side -> !side.columns().isEmpty()
                            && Collections.disjoint(side.columns(), item.rows().columns()))
                    .toList();
            if (own.size() == 1 && earlier.size() == 1) {
                addKey(
                        leftKeys,
                        derived(earlier.get(0), false)
                                .<Expr>map(column -> column)
                                .orElse(earlier.get(0)));
                addKey(
                        rightKeys,
                        derived(own.get(0), true).<Expr>map(column -> column).orElse(own.get(0)));
            } else {
                others.add(pushedDown(condition));
            }
        }
        Join join = item.join().orElseThrow();
        if (join.isLeft() && leftKeys.isEmpty()) {
            throw text.refuse(join, "a LEFT JOIN without equal keys is not supported");
        }
        for (Scan scan : catalog.all()) {
            scan.joinOn(List.copyOf(leftKeys.keySet()));
            scan.joinOn(List.copyOf(rightKeys.keySet()));
        }
        return new Relation.Join(
                withKeys(left, leftKeys),
                withKeys(filtered(item.rows().relation(), item.ownFilters()), rightKeys),
                List.copyOf(leftKeys.keySet()),
                List.copyOf(rightKeys.keySet()),
                join.isLeft(),
                Calls.all(others),
                text.placeOf(join));
    }

    private void addKey(Map<Expr.Col, Expr> keys, Expr key) {
        keys.put(key instanceof Expr.Col column && !keys.containsKey(column) ? column : catalog.fresh(key.kind()), key);
    }

    private static Relation withKeys(Relation input, Map<Expr.Col, Expr> keys) {
        Map<Expr.Col, Expr> added = new LinkedHashMap<>(keys);
        added.entrySet().removeIf(key -> key.getKey().equals(key.getValue()));
        return new Relation.Project(input, added);
    }

    /** After a left join, an expression of missing rows need not be null, so only the join's own key is worked out before it. */
    private Optional<Expr.Col> derived(Expr expr, boolean isBeforeJoin) {
        return items.stream()
                .filter(item -> !expr.columns().isEmpty() && (isBeforeJoin || !item.mayBeMissing()))
                .flatMap(item -> item.rows().relation() instanceof Scan scan && scan.hasAllOf(expr)
                        ? Stream.of(scan.derive(expr, catalog::fresh))
                        : Stream.empty())
                .findFirst();
    }

    private Relation filtered(Relation input, List<Expr> conditions) {
        return conditions.isEmpty()
                ? input
                : new Relation.Filter(
                        input,
                        Calls.all(conditions.stream().map(this::pushedDown).toList()));
    }

    private static boolean isChoiceOfLiterals(Expr expr) {
        return expr instanceof Expr.Literal
                || (expr instanceof Expr.Call call
                        && call.is(Op.IF)
                        && call.arguments().stream().skip(1).allMatch(FromClause::isChoiceOfLiterals));
    }
}
