package io.garblekit.sql.plan;

import io.garblekit.table.Aggregate;
import io.garblekit.table.Order;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** A step of a query's plan. Steps never drop a column: the planner finds out which are needed. */
public sealed interface Relation
        permits Scan, Relation.Filter, Relation.Project, Relation.Join, Relation.Union, Relation.Group, Relation.Sort {
    List<Expr.Col> columns();

    record Filter(Relation input, Expr condition) implements Relation {
        @Override
        public List<Expr.Col> columns() {
            return input.columns();
        }
    }

    record Project(Relation input, Map<Expr.Col, Expr> added) implements Relation {
        @Override
        public List<Expr.Col> columns() {
            return joined(input.columns(), added.keySet());
        }
    }

    /** Without keys it is a cross join. {@code place} says where it stands in the query's text. */
    record Join(
            Relation left,
            Relation right,
            List<Expr.Col> leftKeys,
            List<Expr.Col> rightKeys,
            boolean keepsLeft,
            Expr condition,
            String place)
            implements Relation {
        @Override
        public List<Expr.Col> columns() {
            return joined(left.columns(), right.columns());
        }
    }

    /** Each branch has all of its columns. */
    record Union(List<Relation> branches, List<Expr.Col> columns) implements Relation {}

    /** Each aggregate is named after its column. */
    record Group(Relation input, List<Expr.Col> keys, Map<Expr.Col, Aggregate> aggregates) implements Relation {
        @Override
        public List<Expr.Col> columns() {
            return joined(keys, aggregates.keySet());
        }
    }

    /** Ties go by the {@code columns}, which are the only ones that it keeps. */
    record Sort(Relation input, List<Order> orders, List<Expr.Col> columns, OptionalInt limit) implements Relation {}

    /** Returns the columns of the input that have these names. */
    static List<Expr.Col> named(Relation input, Stream<String> names) {
        return names.map(name -> input.columns().stream()
                        .filter(column -> column.name().equals(name))
                        .findFirst()
                        .orElseThrow())
                .toList();
    }

    private static List<Expr.Col> joined(Collection<Expr.Col> some, Collection<Expr.Col> more) {
        return Stream.concat(some.stream(), more.stream()).toList();
    }
}
