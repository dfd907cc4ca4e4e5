package io.garblekit.table;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is known of a table's rows, whatever the inputs are, unless a check has failed.
 *
 * @param orders lists of columns by which all rows ascend, the absent ones too
 * @param isDense whether no present row follows an absent one
 * @param isSorted whether the order of the present rows was asked for, so that it may be shown
 * @param most the most rows that can be present
 * @param runs the parts of a table that was put together from others, if its rows have not moved since
 */
record Facts(List<List<String>> orders, List<Key> keys, boolean isDense, boolean isSorted, int most, List<Run> runs) {
    record Run(int rows, Facts facts) {}

    /** No two present rows agree in all these columns, unless they have a null there and nulls may repeat. */
    record Key(Set<String> columns, boolean nullsMayRepeat) {}

    static Facts none(int rows) {
        return new Facts(List.of(), List.of(), false, false, rows, List.of());
    }

    boolean ascendsBy(List<String> columns) {
        return columns.isEmpty() || orders.stream().anyMatch(order -> Collections.indexOfSubList(order, columns) == 0);
    }

    boolean hasKeyAmong(List<String> columns) {
        return keys.stream().anyMatch(key -> columns.containsAll(key.columns()));
    }

    boolean hasNoTiesIn(List<String> columns) {
        return keys.stream().anyMatch(key -> !key.nullsMayRepeat() && columns.containsAll(key.columns()));
    }

    /** Returns the facts once the rows have moved, so that they ascend by these lists. */
    Facts inOrders(List<List<String>> others) {
        return new Facts(others, keys, false, false, most, List.of());
    }

    Facts alsoAscendingBy(List<String> columns) {
        return new Facts(plus(orders, List.of(columns)), keys, isDense, isSorted, most, runs);
    }

    Facts withKeys(List<Key> more) {
        return new Facts(orders, plus(keys, more), isDense, isSorted, most, runs);
    }

    Facts withDense(boolean value) {
        return new Facts(orders, keys, value, isSorted, most, runs);
    }

    Facts sorted() {
        return new Facts(orders, keys, isDense, true, most, runs);
    }

    Facts atMost(int rows) {
        return new Facts(orders, keys, isDense, isSorted, Math.min(most, rows), List.of());
    }

    /** Keeps what is about these columns alone. */
    Facts about(Predicate<String> isKept) {
        return new Facts(
                orders.stream()
                        .map(order -> order.stream().takeWhile(isKept).toList())
                        .distinct()
                        .toList(),
                keys.stream()
                        .filter(key -> key.columns().stream().allMatch(isKept))
                        .toList(),
                isDense,
                isSorted,
                most,
                inEachRun(facts -> facts.about(isKept)));
    }

    /** Adds what follows from one column being a copy of another. */
    Facts withCopy(String from, String to) {
        UnaryOperator<String> renamed = column -> column.equals(from) ? to : column;
        return new Facts(
                plus(
                        orders,
                        orders.stream()
                                .map(order -> order.stream().map(renamed).toList())
                                .toList()),
                plus(
                        keys,
                        keys.stream()
                                .map(key -> new Key(
                                        key.columns().stream().map(renamed).collect(Collectors.toSet()),
                                        key.nullsMayRepeat()))
                                .toList()),
                isDense,
                isSorted,
                most,
                inEachRun(facts -> facts.withCopy(from, to)));
    }

    List<Run> runsOf(int rows) {
        return runs.isEmpty() ? List.of(new Run(rows, this)) : runs;
    }

    static Facts ofRuns(List<Run> first, List<Run> second, int most) {
        return new Facts(
                List.of(),
                List.of(),
                false,
                false,
                most,
                Stream.concat(first.stream(), second.stream()).toList());
    }

    private List<Run> inEachRun(UnaryOperator<Facts> change) {
        return runs.stream()
                .map(run -> new Run(run.rows(), change.apply(run.facts())))
                .toList();
    }

    private static <T> List<T> plus(List<T> some, List<T> more) {
        return Stream.concat(some.stream(), more.stream()).distinct().toList();
    }
}
