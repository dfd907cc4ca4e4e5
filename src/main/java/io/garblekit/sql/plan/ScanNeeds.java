package io.garblekit.sql.plan;

import io.garblekit.circuit.NullableType;
import io.garblekit.circuit.TextType;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the circuit needs of one party's table.
 *
 * @param columns its own and derived columns that later steps use, or that belong to one of the keys
 * @param keys the keys whose uniqueness the circuit must check
 */
record ScanNeeds(Scan scan, int rows, List<Expr.Col> columns, List<List<Expr.Col>> keys) {
    /** Shorter text takes about as few wires as its hash, and could run out of values that match nothing. */
    private static final int SHORTEST_HASHED = 8;

    /**
     * A key needs no check if some of its columns are seen nowhere, and have enough values to tell all rows apart. Checking
     * one key shows its columns, so the others are then looked at again.
     */
    static ScanNeeds of(Scan scan, int rows, Collection<Expr.Col> used) {
        Set<Expr.Col> columns = new TreeSet<>(Comparator.comparingInt(Expr.Col::id));
        columns.addAll(used);
        List<List<Expr.Col>> open = scan.keys().stream()
                .filter(key -> !isImplied(scan, key))
                .collect(Collectors.toCollection(ArrayList::new));
        List<List<Expr.Col>> checked = new ArrayList<>();
        while (true) {
            ScanNeeds needs = new ScanNeeds(scan, rows, List.copyOf(columns), checked);
            List<List<Expr.Col>> more = open.stream().filter(needs::mustCheck).toList();
            if (more.isEmpty()) {
                return needs;
            }
            open.removeAll(more);
            checked.addAll(more);
            more.forEach(columns::addAll);
        }
    }

    /** Returns the query's conditions on this table, and then those of its CHECKs, which a null meets. */
    List<Expr> conditions() {
        return Stream.concat(
                        scan.filters().stream(), scan.table().checks().stream().map(TableDefinition.Check::condition))
                .toList();
    }

    /** Returns the column's form, if nothing at this table needs more of it than a hash. */
    Optional<TextForm> formIfHashable(Expr.Col column) {
        return scan.chainOf(column)
                .flatMap(chain ->
                        Types.withoutNull(scan.table().column(chain.column()).type()) instanceof TextType text
                                        && text.choices().isEmpty()
                                        && text.length() >= SHORTEST_HASHED
                                        && expressions()
                                                        .filter(other -> other.columnsByValue()
                                                                .contains(chain.column()))
                                                        .count()
                                                == 1
                                ? Optional.of(new TextForm(text.length(), chain.changes()))
                                : Optional.empty());
    }

    private Stream<Expr> expressions() {
        return Stream.concat(columns.stream().map(scan::definitionOf), conditions().stream());
    }

    private boolean mustCheck(List<Expr.Col> key) {
        List<Expr.Col> seen =
                expressions().flatMap(expr -> expr.columns().stream()).toList();
        List<Type<?>> unseen = key.stream()
                .filter(column -> scan.table().indexOf(column) >= 0 && !seen.contains(column))
                .<Type<?>>map(column -> scan.table().column(column).type())
                .toList();
        BigInteger values = unseen.stream().map(Type::size).reduce(BigInteger.ONE, BigInteger::multiply);
        return unseen.isEmpty()
                || (unseen.stream().noneMatch(NullableType.class::isInstance)
                        && values.compareTo(BigInteger.valueOf(rows)) < 0);
    }

    /** A key that is unique after LOWER, UPPER or TRIM is unique as it stands. */
    private static boolean isImplied(Scan scan, List<Expr.Col> key) {
        return scan.keys().stream()
                .anyMatch(form -> !form.equals(key)
                        && form.stream()
                                .map(column ->
                                        scan.chainOf(column).orElseThrow().column())
                                .toList()
                                .equals(key));
    }
}
