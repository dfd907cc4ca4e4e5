package io.garblekit.sql.plan;

import static java.util.Objects.requireNonNull;

import io.garblekit.table.Aggregate;
import io.garblekit.table.Order;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * Finds out which columns each step must pass on, and which text is only ever compared for equality. A hash will do for
 * that, provided that all the columns with which it is compared are hashed too.
 */
final class Usage {
    private final IdentityHashMap<Relation, Set<Expr.Col>> needed = new IdentityHashMap<>();
    private final Map<Scan, ScanNeeds> scans = new HashMap<>();
    private final Set<Expr.Col> byValue = new HashSet<>();
    private final Map<Expr.Col, TextForm> forms = new HashMap<>();
    private final List<List<Expr.Col>> compared = new ArrayList<>();

    Usage(BoundQuery query, ToIntFunction<Scan> rows) {
        visit(query.root(), query.root().columns());
        for (Scan scan : query.used()) {
            ScanNeeds needs = ScanNeeds.of(scan, rows.applyAsInt(scan), neededOf(scan));
            scans.put(scan, needs);
            for (Expr.Col column : needs.columns()) {
                needs.formIfHashable(column)
                        .ifPresentOrElse(form -> forms.put(column, form), () -> byValue.add(column));
            }
        }
    }

    /** Returns the step's columns that later ones use, in a fixed order. */
    List<Expr.Col> neededOf(Relation relation) {
        return List.copyOf(requireNonNull(needed.get(relation)));
    }

    ScanNeeds of(Scan scan) {
        return requireNonNull(scans.get(scan));
    }

    /** Returns how a table's column is hashed, if it is. Of more than two that are compared, each could match what another cannot, unless all have one form. */
    Optional<Hashing> hashingOf(Expr.Col column) {
        Set<Expr.Col> linked = new HashSet<>(Set.of(column));
        for (boolean grew = true; grew; ) {
            grew = compared.stream().anyMatch(pair -> !Collections.disjoint(linked, pair) && linked.addAll(pair));
        }
        TextForm own = forms.get(column);
        List<TextForm> others = linked.stream()
                .filter(other -> !other.equals(column))
                .flatMap(other -> Stream.ofNullable(forms.get(other)))
                .toList();
        if (own == null
                || !Collections.disjoint(linked, byValue)
                || (others.size() > 1 && !others.stream().allMatch(own::equals))) {
            return Optional.empty();
        }
        return Optional.of(new Hashing(own, others.isEmpty() ? own : others.get(0)));
    }

    private void visit(Relation relation, Collection<Expr.Col> wanted) {
        Set<Expr.Col> own =
                needed.computeIfAbsent(relation, unused -> new TreeSet<>(Comparator.comparingInt(Expr.Col::id)));
        relation.columns().stream().filter(wanted::contains).forEach(own::add);
        Set<Expr.Col> below = new HashSet<>(own);
        if (relation instanceof Relation.Filter filter) {
            use(filter.condition(), below);
            visit(filter.input(), below);
        } else if (relation instanceof Relation.Project project) {
            project.added().forEach((column, expr) -> {
                if (own.contains(column)) {
                    define(column, expr, below);
                }
            });
            visit(project.input(), below);
        } else if (relation instanceof Relation.Join join) {
            use(join.condition(), below);
            for (int key = 0; key < join.leftKeys().size(); key++) {
                List<Expr.Col> pair =
                        List.of(join.leftKeys().get(key), join.rightKeys().get(key));
                compared.add(pair);
                below.addAll(pair);
            }
            visit(join.left(), below);
            visit(join.right(), below);
        } else if (relation instanceof Relation.Union union) {
            union.branches().forEach(branch -> visit(branch, below));
        } else if (relation instanceof Relation.Group group) {
            below.addAll(group.keys());
            group.aggregates().forEach((column, aggregate) -> {
                if (own.contains(column)) {
                    aggregate(group, column, aggregate, below);
                }
            });
            visit(group.input(), below);
        } else if (relation instanceof Relation.Sort sort) {
            below.addAll(Relation.named(sort.input(), sort.orders().stream().map(Order::column)));
            byValue.addAll(below);
            visit(sort.input(), below);
        }
    }

    private void define(Expr.Col column, Expr expr, Set<Expr.Col> below) {
        if (expr instanceof Expr.Col source) {
            compared.add(List.of(column, source));
            below.add(source);
        } else {
            byValue.add(column);
            use(expr, below);
        }
    }

    private void aggregate(Relation.Group group, Expr.Col column, Aggregate aggregate, Set<Expr.Col> below) {
        List<Expr.Col> argument = Relation.named(group.input(), aggregate.column().stream());
        below.addAll(argument);
        byValue.add(column);
        if (aggregate.kind() != Aggregate.Kind.COUNT) {
            byValue.addAll(argument);
        }
    }

    private void use(Expr expr, Set<Expr.Col> below) {
        below.addAll(expr.columns());
        byValue.addAll(expr.columnsByValue());
    }
}
