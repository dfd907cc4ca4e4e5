package io.garblekit.sql.syntax;

import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.BoundQuery;
import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Kind;
import io.garblekit.sql.plan.Scan;
import io.garblekit.sql.plan.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The declared tables, and the numbers of all columns, while one query is read. */
final class Catalog {
    private final List<Scan> scans = new ArrayList<>();
    private final Map<String, Integer> uses = new TreeMap<>();
    private final Set<String> shared;
    private int columns;

    /** The tables that are named here are read more than once, and so cannot be filtered for any one use. */
    Catalog(Set<String> shared) {
        this.shared = shared;
    }

    Expr.Col fresh(Kind kind) {
        return new Expr.Col(columns++, kind);
    }

    /** All tables are added before any is used, so one can still be renamed. */
    Catalog add(TableDefinition table) {
        InvalidInputException.unless(
                scans.stream().noneMatch(scan -> scan.table().isCalled(table.owner() + "." + table.name())),
                "two tables of " + table.owner() + " are named " + table.name());
        boolean isRepeated = scans.stream().anyMatch(scan -> scan.table().isCalled(table.name()));
        scans.replaceAll(scan ->
                scan.table().name().equals(table.name()) ? new Scan(scan.table().withOwnerInName()) : scan);
        scans.add(new Scan(isRepeated ? table.withOwnerInName() : table));
        return this;
    }

    /** The owner is empty if none is written. */
    Scan use(String owner, String name) {
        Scan scan = BoundQuery.tableCalled(owner.isEmpty() ? name : owner + "." + name, scans);
        uses.merge(scan.table().name(), 1, Integer::sum);
        return scan;
    }

    boolean isShared(Scan scan) {
        return shared.contains(scan.table().name());
    }

    Set<String> usedTwice() {
        return uses.entrySet().stream()
                .filter(use -> use.getValue() > 1)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    List<Scan> all() {
        return List.copyOf(scans);
    }

    List<Scan> used() {
        return uses.keySet().stream()
                .map(name -> BoundQuery.tableCalled(name, scans))
                .toList();
    }
}
