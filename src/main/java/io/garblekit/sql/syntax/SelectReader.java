package io.garblekit.sql.syntax;

import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Relation;
import io.garblekit.table.Order;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperation;
import net.sf.jsqlparser.statement.select.SetOperationList;

/** Reads a SELECT or a UNION ALL, with its ORDER BY and LIMIT. */
record SelectReader(SqlText text, Catalog catalog) {
    /** Returns the whole query, whose rows are always sorted. */
    Selection readResult(Select select) {
        return read(select, true);
    }

    /** The order of a subquery's rows matters only to its LIMIT. */
    private Selection read(Select select, boolean isResult) {
        List<OrderByElement> orderBy = Objects.requireNonNullElse(select.getOrderByElements(), List.of());
        if (select instanceof ParenthesedSelect inner && orderBy.isEmpty() && select.getLimit() == null) {
            text.requireSame(select, "(" + inner.getSelect() + ")");
            return read(inner.getSelect(), isResult);
        }
        text.requireSame(
                select,
                bodyOf(select)
                        + listed(" ORDER BY ", orderBy.stream().map(SelectReader::understood))
                        + (select.getLimit() == null
                                ? ""
                                : " LIMIT " + select.getLimit().getRowCount()));
        List<Expression> keys =
                orderBy.stream().map(each -> each.getExpression()).toList();
        SelectClauses.Result result = select instanceof PlainSelect plain
                ? new SelectClauses(
                                text, catalog, new FromClause(text, catalog, plain, subquery -> read(subquery, false)))
                        .read(plain, keys)
                : sortedByColumns(
                        select instanceof SetOperationList union
                                ? union(union)
                                : read(((ParenthesedSelect) select).getSelect(), false),
                        keys);
        if (!isResult && select.getLimit() == null) {
            return result.rows();
        }
        List<Order> orders = IntStream.range(0, keys.size())
                .mapToObj(key -> new Order(
                        result.sortKeys().get(key).name(),
                        !orderBy.get(key).isAsc(),
                        orderBy.get(key).getNullOrdering() == OrderByElement.NullOrdering.NULLS_FIRST))
                .toList();
        return new Selection(
                new Relation.Sort(
                        result.rows().relation(), orders, result.rows().columns(), limitOf(select)),
                result.rows().scope());
    }

    /** Returns the text of those clauses before ORDER BY that are understood. */
    private String bodyOf(Select select) {
        if (select instanceof SetOperationList union) {
            return IntStream.range(0, union.getSelects().size())
                    .mapToObj(
                            part -> (part == 0 ? "" : " " + union.getOperation(part - 1) + " ") + union.getSelect(part))
                    .collect(Collectors.joining());
        } else if (select instanceof ParenthesedSelect inner) {
            return "(" + inner.getSelect() + ")";
        }
        if (!(select instanceof PlainSelect plain) || plain.getFromItem() == null) {
            throw text.refuse(select, "a query without SELECT and FROM is not supported");
        }
        StringBuilder body = new StringBuilder(
                listed(plain.getDistinct() == null ? "SELECT " : "SELECT DISTINCT ", plain.getSelectItems().stream()));
        body.append(" FROM ").append(plain.getFromItem());
        Objects.requireNonNullElse(plain.getJoins(), List.<Join>of())
                .forEach(join -> body.append(join.isSimple() ? ", " : " ").append(join));
        body.append(listed(" WHERE ", Stream.ofNullable(plain.getWhere())));
        if (plain.getGroupBy() != null) {
            ExpressionList<?> keys = plain.getGroupBy().getGroupByExpressionList();
            body.append(keys == null || keys.isEmpty() ? " GROUP BY" : " GROUP BY " + keys);
        }
        return body.append(listed(" HAVING ", Stream.ofNullable(plain.getHaving())))
                .toString();
    }

    private Selection union(SetOperationList written) {
        for (SetOperation operation : written.getOperations()) {
            if (!operation.toString().equals("UNION ALL")) {
                throw new SqlText.Refusal(
                        text.placeOf(operation.toString(), written), operation + " is not supported; UNION ALL is");
            }
        }
        List<Selection> branches =
                written.getSelects().stream().map(branch -> read(branch, false)).toList();
        int width = branches.get(0).columns().size();
        if (branches.stream().anyMatch(branch -> branch.columns().size() != width)) {
            throw new SqlText.Refusal(
                    text.placeOf("UNION", written), "the parts of a UNION ALL need the same number of columns");
        }
        List<Scope.Named> columns = new ArrayList<>();
        List<Map<Expr.Col, Expr>> added = Stream.<Map<Expr.Col, Expr>>generate(LinkedHashMap::new)
                .limit(branches.size())
                .toList();
        for (Scope.Named first : branches.get(0).scope().columns()) {
            List<Expr> values = text.at(
                    written,
                    () -> Calls.alike(branches.stream()
                            .<Expr>map(branch -> branch.columns().get(columns.size()))
                            .toList()));
            Expr.Col column = catalog.fresh(values.get(0).kind());
            IntStream.range(0, branches.size())
                    .forEach(branch -> added.get(branch).put(column, values.get(branch)));
            columns.add(new Scope.Named("", first.name(), column));
        }
        List<Relation> parts = IntStream.range(0, branches.size())
                .<Relation>mapToObj(
                        branch -> new Relation.Project(branches.get(branch).relation(), added.get(branch)))
                .toList();
        return new Selection(
                new Relation.Union(
                        parts, columns.stream().map(Scope.Named::column).toList()),
                new Scope(columns));
    }

    private SelectClauses.Result sortedByColumns(Selection rows, List<Expression> keys) {
        return new SelectClauses.Result(
                rows,
                keys.stream()
                        .map(key -> SelectClauses.placeAmong(
                                        text, key, rows.columns().size())
                                .map(rows.columns()::get)
                                .orElseGet(() -> {
                                    if (new ExpressionReader(text, rows.scope()::require).read(key)
                                            instanceof Expr.Col column) {
                                        return column;
                                    }
                                    throw text.refuse(key, "after a UNION ALL, ORDER BY can only name its columns");
                                }))
                        .toList());
    }

    private OptionalInt limitOf(Select select) {
        if (select.getLimit() == null) {
            return OptionalInt.empty();
        }
        String count = String.valueOf(select.getLimit().getRowCount());
        if (!count.matches("\\d{1,9}")) {
            throw text.refuse(select.getLimit(), "LIMIT takes a whole number below a billion");
        }
        return OptionalInt.of(Integer.parseInt(count));
    }

    private static String understood(OrderByElement key) {
        return key.getExpression()
                + (!key.isAsc() ? " DESC" : key.isAscDescPresent() ? " ASC" : "")
                + (key.getNullOrdering() == null
                        ? ""
                        : " " + key.getNullOrdering().name().replace('_', ' '));
    }

    private static String listed(String keyword, Stream<?> parts) {
        String list = parts.map(Object::toString).collect(Collectors.joining(", "));
        return list.isEmpty() ? "" : keyword + list;
    }
}
