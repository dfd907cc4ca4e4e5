package io.garblekit.sql.syntax;

import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.Expr;
import io.garblekit.sql.plan.Kind;
import io.garblekit.sql.plan.Scan;
import io.garblekit.sql.plan.TableDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The declared tables, and the numbers of all columns, while one query is read. */
final class Catalog {
    private final Map<String, Scan> scans = new LinkedHashMap<>();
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

    Catalog add(TableDefinition table) {
        InvalidInputException.unless(
                scans.putIfAbsent(table.name(), new Scan(table)) == null,
                "two tables are named " + table.name() + "; rename one, even if their owners differ");
        return this;
    }

    /** The owner is empty if none is written. */
    Scan use(String owner, String name) {
        Scan scan = scans.get(name.toLowerCase(Locale.ROOT));
        if (scan == null
                || !(owner.isEmpty() || owner.equalsIgnoreCase(scan.table().owner()))) {
            throw new InvalidInputException(
                    "there is no table " + (owner.isEmpty() ? "" : owner + ".") + name + "; CREATE TABLE declares "
                            + (scans.isEmpty()
                                    ? "none"
                                    : all().stream()
                                            .map(each -> each.table().owner() + "."
                                                    + each.table().name())
                                            .collect(Collectors.joining(", "))));
        }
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
        return List.copyOf(scans.values());
    }

    List<Scan> used() {
        return uses.keySet().stream().map(scans::get).toList();
    }
}
