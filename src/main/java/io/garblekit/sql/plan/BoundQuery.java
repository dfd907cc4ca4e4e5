package io.garblekit.sql.plan;

import java.util.List;

/**
 * A whole query, with its names resolved.
 *
 * @param tables every table that is declared, in order
 * @param used those that the query reads, sorted by name
 * @param names the heading of each of the root's columns
 */
public record BoundQuery(List<Scan> tables, List<Scan> used, Relation.Sort root, List<String> names) {}
