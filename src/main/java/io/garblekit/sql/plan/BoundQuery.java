package io.garblekit.sql.plan;

import io.garblekit.security.InvalidInputException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A whole query, with its names resolved.
 *
 * @param tables every table that is declared, in order
 * @param used those that the query reads, sorted by name
 * @param names the heading of each of the root's columns
 */
public record BoundQuery(List<Scan> tables, List<Scan> used, Relation.Sort root, List<String> names) {
    /** Returns the one table that the name means. */
    public static Scan tableCalled(String name, Collection<Scan> tables) {
        List<Scan> found =
                tables.stream().filter(scan -> scan.table().isCalled(name)).toList();
        String names = (found.isEmpty() ? tables : found)
                .stream().map(scan -> scan.table().name()).collect(Collectors.joining(", "));
        InvalidInputException.unless(
                !found.isEmpty(),
                "there is no table " + name + "; the query declares " + (tables.isEmpty() ? "none" : names));
        InvalidInputException.unless(
                found.size() == 1, "several owners have a table " + name + "; write one of " + names);
        return found.get(0);
    }
}
