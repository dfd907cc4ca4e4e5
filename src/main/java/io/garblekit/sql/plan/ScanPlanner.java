package io.garblekit.sql.plan;

import io.garblekit.circuit.IeeeFloat;
import io.garblekit.circuit.Maybe;
import io.garblekit.circuit.NullableType;
import io.garblekit.circuit.Signal;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.table.Row;
import io.garblekit.table.Schema;
import io.garblekit.table.Table;
import io.garblekit.table.TableCircuit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Divides the work on one table between its owner and the circuit. The owner always filters and sorts. The circuit gets
 * each column whose value it needs, and checks or computes again whatever depends on such a column. The rest stays at home,
 * if there are {@link Witnesses} that the owner gains nothing by lying about it.
 */
final class ScanPlanner {
    private final Scan scan;
    private final ScanNeeds needs;

    /** The table's own columns that the owner reads, in the types in which it does. */
    private final Map<Expr.Col, Type<?>> read = new TreeMap<>(Comparator.comparingInt(Expr.Col::id));

    private final Map<Expr.Col, TextChain> hashed = new LinkedHashMap<>();
    private final Map<Expr.Col, Hashing> hashings = new HashMap<>();
    private final Set<Expr.Col> sent = new TreeSet<>(Comparator.comparingInt(Expr.Col::id));
    private final List<Expr.Col> computedInCircuit = new ArrayList<>();
    private final List<Expr> checkedInCircuit = new ArrayList<>();

    /** Expressions that are linked through the columns that they read. */
    private record Linked(List<Expr.Col> columns, List<Expr> conditions, List<Expr.Col> derived) {
        Linked and(Linked other) {
            return new Linked(
                    Stream.concat(columns.stream(), other.columns.stream())
                            .distinct()
                            .toList(),
                    Stream.concat(conditions.stream(), other.conditions.stream())
                            .toList(),
                    Stream.concat(derived.stream(), other.derived.stream()).toList());
        }
    }

    ScanPlanner(ScanNeeds needs, Function<Expr.Col, Optional<Hashing>> hashingOf, int hashBits) {
        this.scan = needs.scan();
        this.needs = needs;
        List<Linked> groups = new ArrayList<>();
        for (Expr.Col column : needs.columns()) {
            Optional<Hashing> hashing = hashingOf.apply(column);
            if (hashing.isPresent()) {
                TextChain chain = scan.chainOf(column).orElseThrow();
                hashed.put(column, chain);
                hashings.put(chain.column(), hashing.get());
                boolean isNullable = scan.table().column(chain.column()).type() instanceof NullableType;
                read.put(
                        chain.column(),
                        isNullable ? Types.nullable(Types.unsigned(hashBits)) : Types.unsigned(hashBits));
                sent.add(chain.column());
            } else if (scan.definitionOf(column).equals(column)) {
                sent.add(column);
            } else {
                link(groups, new Linked(scan.definitionOf(column).columns(), List.of(), List.of(column)));
            }
        }
        needs.conditions()
                .forEach(condition -> link(groups, new Linked(condition.columns(), List.of(condition), List.of())));
        ClearRow.typesOf(scan.table(), List.copyOf(sent)).forEach(read::putIfAbsent);
        groups.forEach(this::place);
    }

    /** Returns the owner's work, with the rows sorted by as many of these columns as it has, or else by a key. */
    HomeWork homeWork(String port, List<Expr.Col> wanted) {
        Schema schema = sentSchema();
        ClearRow function = ClearRow.of(read, given -> {
            Row row = withDerived(given);
            Wire isKept = scan.filters().stream()
                    .map(filter -> ExprGates.isTrue(filter, row))
                    .reduce(row.builder().constant(true), Wire::and);
            Wires values = row.wiresAs(schema);
            return Wires.concat(List.of(
                    isKept.wires(), values.slice(1, values.width() - 1), row.keyOf(Expr.Col.names(orderFor(wanted)))));
        });
        List<HomeWork.Source> sources = read.keySet().stream()
                .map(column ->
                        new HomeWork.Source(scan.table().indexOf(column), Optional.ofNullable(hashings.get(column))))
                .toList();
        return new HomeWork(scan.table().name(), port, needs.rows(), sources, function.circuit(), schema.width());
    }

    /** Returns the table as the circuit has it, once it has checked the owner's work. */
    Table inCircuit(TableCircuit circuit, String port, List<Expr.Col> wanted) {
        Table table = circuit.input(port, sentSchema(), needs.rows());
        for (Expr.Col column : sent) {
            if (column.kind() == Kind.DOUBLE) {
                table = table.with(column.name(), row -> withOneZero(row.get(column.name())));
            }
        }
        for (Map.Entry<Expr.Col, TextChain> column : hashed.entrySet()) {
            table = table.with(
                    column.getKey().name(),
                    row -> row.get(column.getValue().column().name()));
        }
        for (Expr.Col column : computedInCircuit) {
            table = table.with(column.name(), row -> ExprGates.valueOf(scan.definitionOf(column), row));
        }
        for (Expr condition : checkedInCircuit) {
            table = table.require(row -> ExprGates.isTrue(condition, row));
        }
        table = table.select(Expr.Col.names(needs.columns()));

        List<Expr.Col> order = orderFor(wanted);
        if (!order.isEmpty()) {
            boolean isKey =
                    needs.keys().stream().anyMatch(key -> Set.copyOf(key).equals(Set.copyOf(order)));
            table = isKey
                    ? table.requireAscendingKey(Expr.Col.names(order))
                    : table.requireAscending(Expr.Col.names(order));
        }
        for (List<Expr.Col> key : needs.keys()) {
            table = table.requireUnique(Expr.Col.names(key));
        }
        return table;
    }

    private static void link(List<Linked> groups, Linked next) {
        List<Linked> touching = groups.stream()
                .filter(group -> !Collections.disjoint(group.columns(), next.columns()))
                .toList();
        groups.removeAll(touching);
        groups.add(touching.stream().reduce(next, (all, group) -> group.and(all)));
    }

    private void place(Linked group) {
        Map<Expr.Col, Type<?>> types = ClearRow.typesOf(scan.table(), group.columns());
        types.forEach(read::putIfAbsent);
        if (Collections.disjoint(group.columns(), sent)
                && Witnesses.existFor(
                        types,
                        group.conditions(),
                        group.derived().stream().map(scan::definitionOf).toList())) {
            sent.addAll(group.derived());
        } else {
            sent.addAll(group.columns());
            computedInCircuit.addAll(group.derived());
            checkedInCircuit.addAll(group.conditions());
        }
    }

    /** A key that has all the wanted columns goes on from them, so that one order serves for both. */
    private List<Expr.Col> orderFor(List<Expr.Col> wanted) {
        List<Expr.Col> own =
                wanted.stream().takeWhile(needs.columns()::contains).toList();
        return Stream.concat(
                        own.stream(),
                        needs.keys().stream()
                                .filter(key -> key.containsAll(own))
                                .findFirst()
                                .orElse(List.of())
                                .stream())
                .distinct()
                .toList();
    }

    private Schema sentSchema() {
        Schema columns = new Schema(read.entrySet().stream()
                .map(column -> new Schema.Column(column.getKey().name(), column.getValue()))
                .toList());
        return withDerived(Row.sample(columns)).select(Expr.Col.names(sent)).schema();
    }

    private Row withDerived(Row given) {
        Row row = given;
        for (Expr.Col column : needs.columns()) {
            TextChain chain = hashed.get(column);
            row = row.with(
                    column.name(),
                    ExprGates.valueOf(chain == null ? scan.definitionOf(column) : chain.column(), given));
        }
        return row;
    }

    private static Signal<?> withOneZero(Signal<?> value) {
        Maybe<?> number = Maybe.from(value);
        return Maybe.of(((IeeeFloat) number.value()).withoutNegativeZero())
                .nullIf(number.isNull())
                .simplest();
    }
}
