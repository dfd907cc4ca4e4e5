package io.garblekit.table;

import io.garblekit.circuit.Signal;
import io.garblekit.circuit.Wire;
import io.garblekit.security.InvalidInputException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table in a {@link TableCircuit}. It has a fixed number of rows, and which of them are present is secret. Each operation
 * returns a new table. Costs are in AND gates, for n rows of w bits with keys of k bits.
 */
public final class Table {
    final RowStream rows;

    Table(RowStream rows) {
        this.rows = rows;
    }

    public Schema schema() {
        return rows.schema();
    }

    /** Returns the most rows that can be present. */
    public int capacity() {
        return rows.facts().most();
    }

    /** Keeps the rows for which the condition holds. The others become absent, which nobody sees. */
    public Table filter(Function<Row, Wire> condition) {
        return new Table(rows.map(row -> row.presentIf(row.isPresent().and(condition.apply(row))))
                .with(rows.facts().withDense(false)));
    }

    /** Adds a column, or replaces it. */
    public Table with(String column, Function<Row, Signal<?>> value) {
        return new Table(rows.map(row -> row.with(column, value.apply(row)))
                .with(rows.facts().about(other -> !other.equals(column))));
    }

    /** Adds a copy of a column under another name. What is known of its order and uniqueness holds for the copy too. */
    public Table withCopy(String column, String name) {
        RowStream copied = with(name, row -> row.get(column)).rows;
        return new Table(copied.with(copied.facts().withCopy(column, name)));
    }

    public Table select(List<String> columns) {
        return new Table(rows.select(columns));
    }

    /**
     * Sorts the rows, for about (w + k)·n·lg²(n)/4. Ties go by all other columns, so first select those that may be shown.
     * Rows that are known to be in this order are only moved together, for w·n·lg(n) at most.
     */
    public Table sort(List<Order> orders) {
        return new Table(Ordering.sorted(rows, orders));
    }

    /** Keeps the first rows of a sorted table. One that was not sorted is sorted by all its columns. */
    public Table limit(int count) {
        InvalidInputException.unless(count >= 0, "a limit cannot be negative");
        RowStream first = inShowableOrder().first(Math.max(1, count));
        Table limited = new Table(
                count <= 1 ? first.with(first.facts().withKeys(List.of(new Facts.Key(Set.of(), false)))) : first);
        return count == 0 ? limited.filter(row -> row.builder().constant(false)) : limited;
    }

    /**
     * Returns the rows of both tables, ascending by these columns, for about (w + k)·n·lg(n)/2. A table that is not known to
     * ascend is sorted first.
     */
    public Table merge(Table other, List<String> columns) {
        return new Table(Ordering.ascending(
                Ordering.concatenated(Ordering.ascending(rows, columns), Ordering.ascending(own(other), columns)),
                columns));
    }

    /** Returns the rows of both tables, which have the same columns. If both ascend by some columns, a later sort by those is only a merge. */
    public Table unionAll(Table other) {
        return new Table(Ordering.concatenated(rows, own(other)));
    }

    /** Joins on equal keys that are not null, for the cost of a merge. One side's key must be known to be unique. */
    public Table join(Table other, List<String> keys, List<String> othersKeys) {
        return new Table(Join.of(
                new Join.Side(rows, keys),
                new Join.Side(own(other), othersKeys),
                false,
                row -> row.builder().constant(true)));
    }

    /** Joins the pairs that also meet the condition, and keeps each other row of this table, with nulls for the other's columns. */
    public Table leftJoin(Table other, List<String> keys, List<String> othersKeys, Function<Row, Wire> condition) {
        return new Table(Join.of(new Join.Side(rows, keys), new Join.Side(own(other), othersKeys), true, condition));
    }

    /** Puts the only row of one table beside each row of the other. */
    public Table crossJoin(Table other) {
        InvalidInputException.unless(
                capacity() == 1 || other.capacity() == 1,
                "a join without equal keys needs a table of one row, but these have up to " + capacity() + " and "
                        + other.capacity());
        List<String> columns = Stream.concat(schema().names().stream(), other.schema().names().stream())
                .toList();
        return new Table((other.capacity() == 1 ? Join.beside(rows, own(other)) : Join.beside(own(other), rows))
                .select(columns));
    }

    /** Returns a row for each group, with its keys and aggregates. Keys that can have over 64 values cost a sort, unless the rows ascend by them. */
    public Table groupBy(List<String> keys, List<Aggregate> aggregates) {
        return new Table(Grouping.of(rows, keys, aggregates));
    }

    /**
     * Has the circuit check that every present row meets the condition. If any check fails, the circuit gives no result.
     * That is seen, so check only a table that comes from one party alone.
     */
    public Table require(Function<Row, Wire> condition) {
        return new Table(InputChecks.satisfying(rows, condition));
    }

    /** Has the circuit check that the rows ascend by these columns, for k·n, which spares it a sort. */
    public Table requireAscending(List<String> columns) {
        return new Table(InputChecks.ascending(rows, columns, false));
    }

    /** Has the circuit check that the rows ascend, and that no two agree in these columns, unless in a null. */
    public Table requireAscendingKey(List<String> columns) {
        return rows.facts().isDense()
                ? new Table(InputChecks.ascending(rows, columns, true))
                : requireAscending(columns).requireUnique(columns);
    }

    /** Has the circuit check that no two rows agree in these columns, unless in a null. It costs a sort of those columns. */
    public Table requireUnique(List<String> columns) {
        return new Table(InputChecks.unique(rows, columns));
    }

    /** Returns the present rows first, in an order that was asked for or that follows from the rows alone. */
    RowStream inShowableOrder() {
        return rows.facts().isSorted() ? Ordering.compacted(rows) : Ordering.sorted(rows, List.of());
    }

    private RowStream own(Table other) {
        InvalidInputException.unless(
                other.rows.space().equals(rows.space()), "the tables belong to different circuits");
        return other.rows;
    }
}
