package io.garblekit.sql.syntax;

import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.plan.Expr;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that names can mean at one place of a query. Case makes no difference to a name, quoted or not. */
record Scope(List<Named> columns) {
    /** The table is its alias or name, and is empty if it has neither. */
    record Named(String table, String name, Expr.Col column) {}

    static String unquoted(String name) {
        return name.startsWith("\"") && name.length() > 1
                ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
                : name;
    }

    Scope and(Scope other) {
        return new Scope(Stream.concat(columns.stream(), other.columns.stream()).toList());
    }

    Scope as(String table) {
        return new Scope(columns.stream()
                .map(each -> new Named(table, each.name(), each.column()))
                .toList());
    }

    List<Named> of(String table) {
        List<Named> own = columns.stream()
                .filter(each -> table.isEmpty() || each.table().equalsIgnoreCase(table))
                .toList();
        InvalidInputException.unless(!own.isEmpty(), "there is no table " + table + " here");
        return own;
    }

    Optional<Expr.Col> find(String table, String name) {
        List<Named> found = of(table).stream()
                .filter(each -> each.name().equalsIgnoreCase(name))
                .toList();
        InvalidInputException.unless(
                found.size() <= 1, "the column " + name + " is ambiguous; write its table before it");
        return found.stream().map(Named::column).findFirst();
    }

    Expr.Col require(String table, String name) {
        return find(table, name)
                .orElseThrow(() -> new InvalidInputException("there is no column " + name + " here; there are "
                        + of(table).stream().map(Named::name).distinct().collect(Collectors.joining(", "))));
    }

    String nameOf(Expr.Col column) {
        return columns.stream()
                .filter(each -> each.column().equals(column))
                .map(Named::name)
                .findFirst()
                .orElse("a column");
    }
}
