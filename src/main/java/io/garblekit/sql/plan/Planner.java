package io.garblekit.sql.plan;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.Wire;
import io.garblekit.security.InvalidInputException;
import io.garblekit.table.Aggregate;
import io.garblekit.table.Order;
import io.garblekit.table.Row;
import io.garblekit.table.Schema;
import io.garblekit.table.Table;
import io.garblekit.table.TableCircuit;
import io.garblekit.table.TableOutput;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a query into each owner's work at home, and table operations. A step asks those below it for the order that would spare it a sort. */
public final class Planner {
    private final BoundQuery query;
    private final QueryTerms terms;
    private final Usage usage;
    private final TableCircuit circuit = new TableCircuit();
    private final Map<Scan, Table> inputs = new HashMap<>();
    private final List<HomeWork> homeWork = new ArrayList<>();
    private final Table result;

    /** Plans the query, and so refuses one that cannot run. Only {@link #compile} makes the gates. */
    public Planner(BoundQuery query, QueryTerms terms) {
        this.query = query;
        this.terms = terms;
        this.usage = new Usage(query, this::rowsOf);
        this.result = table(query.root(), List.of());
    }

    public CompiledQuery compile() {
        List<String> sealInputs = terms.streams()
                ? terms.parties().stream().map(terms::sealInputOf).toList()
                : List.of();
        TableOutput output =
                circuit.output(terms.recipients().stream().map(terms::outputOf).toList(), result, sealInputs);
        terms.parties().stream()
                .filter(party -> terms.tellsAll() && !terms.recipients().contains(party))
                .forEach(party -> circuit.verdict(terms.outputOf(party)));
        List<Integer> places = query.root().columns().stream()
                .map(column -> output.schema().names().indexOf(column.name()))
                .toList();
        Schema numbered =
                new Schema(IntStream.range(0, output.schema().columns().size())
                        .mapToObj(place -> new Schema.Column(
                                Integer.toString(place),
                                output.schema().columns().get(place).type()))
                        .toList());
        return new CompiledQuery(
                homeWork, circuit.build(), new TableOutput(numbered, output.rows(), output.isSealed()), places);
    }

    private Table table(Relation relation, List<Expr.Col> order) {
        Table table;
        if (relation instanceof Scan scan) {
            table = inputs.computeIfAbsent(scan, unused -> scan(scan, order));
        } else if (relation instanceof Relation.Filter filter) {
            table = table(filter.input(), order).filter(row -> ExprGates.isTrue(filter.condition(), row));
        } else if (relation instanceof Relation.Project project) {
            table = project(project, order);
        } else if (relation instanceof Relation.Join join) {
            table = join(join, order);
        } else if (relation instanceof Relation.Union union) {
            table = union.branches().stream()
                    .map(branch -> table(branch, order))
                    .reduce(Table::unionAll)
                    .orElseThrow();
        } else if (relation instanceof Relation.Group group) {
            table = group(group);
        } else {
            table = sort((Relation.Sort) relation);
        }
        return table.select(Expr.Col.names(usage.neededOf(relation)));
    }

    private Table scan(Scan scan, List<Expr.Col> order) {
        String port =
                terms.outputOf(scan.table().owner()) + "-table" + query.used().indexOf(scan);
        ScanPlanner planner = new ScanPlanner(usage.of(scan), usage::hashingOf, hashBits());
        homeWork.add(planner.homeWork(port, order));
        return planner.inCircuit(circuit, port, order);
    }

    private Table project(Relation.Project project, List<Expr.Col> order) {
        List<Expr.Col> below = order.stream()
                .map(column -> project.added().getOrDefault(column, column))
                .takeWhile(Expr.Col.class::isInstance)
                .map(Expr.Col.class::cast)
                .toList();
        Table table = table(project.input(), below);
        for (Expr.Col column : usage.neededOf(project)) {
            Expr expr = project.added().get(column);
            if (expr instanceof Expr.Col source) {
                table = table.withCopy(source.name(), column.name());
            } else if (expr != null) {
                table = table.with(column.name(), row -> ExprGates.valueOf(expr, row));
            }
        }
        return table;
    }

    private Table join(Relation.Join join, List<Expr.Col> order) {
        boolean isCross = join.leftKeys().isEmpty();
        Table left = table(join.left(), isCross ? order : join.leftKeys());
        Table right = table(join.right(), isCross ? order : join.rightKeys());
        List<String> leftKeys = Expr.Col.names(join.leftKeys());
        List<String> rightKeys = Expr.Col.names(join.rightKeys());
        Function<Row, Wire> condition = row -> ExprGates.isTrue(join.condition(), row);
        try {
            if (join.keepsLeft()) {
                return left.leftJoin(right, leftKeys, rightKeys, condition);
            }
            Table pairs = isCross ? left.crossJoin(right) : left.join(right, leftKeys, rightKeys);
            return join.condition().equals(Expr.Literal.TRUE) ? pairs : pairs.filter(condition);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(join.place() + ": " + e.getMessage(), e);
        }
    }

    private Table group(Relation.Group group) {
        List<Aggregate> aggregates = usage.neededOf(group).stream()
                .flatMap(column -> Stream.ofNullable(group.aggregates().get(column)))
                .toList();
        List<Expr.Col> order = new ArrayList<>(group.keys());
        order.addAll(Relation.named(
                group.input(),
                aggregates.stream().filter(Aggregate::needsOrder).limit(1).flatMap(first -> first.column().stream())));
        return table(group.input(), order).groupBy(Expr.Col.names(group.keys()), aggregates);
    }

    /** Where no order is asked for, that of a key among the columns is as good as any. */
    private Table sort(Relation.Sort sort) {
        List<Expr.Col> order = sort.orders().isEmpty()
                ? query.used().stream()
                        .flatMap(scan -> scan.keys().stream())
                        .filter(usage.neededOf(sort)::containsAll)
                        .findFirst()
                        .orElse(List.of())
                : Relation.named(
                        sort.input(),
                        sort.orders().stream()
                                .takeWhile(each -> each.equals(Order.by(each.column())))
                                .map(Order::column));
        List<String> columns = Stream.concat(
                        sort.columns().stream()
                                .filter(usage.neededOf(sort)::contains)
                                .map(Expr.Col::name),
                        sort.orders().stream().map(Order::column))
                .distinct()
                .toList();
        Table sorted = table(sort.input(), order).select(columns).sort(sort.orders());
        return sort.limit().isPresent() ? sorted.limit(sort.limit().getAsInt()) : sorted;
    }

    /** Of n rows in all, fewer than n²/2 pairs can collide. */
    private int hashBits() {
        long rows = query.used().stream().mapToLong(this::rowsOf).sum();
        return terms.security() + BigInteger.valueOf(rows * rows / 2).bitLength();
    }

    private int rowsOf(Scan scan) {
        return requireNonNull(terms.rows().get(scan.table().name()));
    }
}
