package io.garblekit.table;

import io.garblekit.circuit.Indices;
import io.garblekit.circuit.LoopBuilder;
import io.garblekit.circuit.Networks;
import io.garblekit.circuit.RowArray;
import io.garblekit.circuit.Types;
import io.garblekit.circuit.UInt;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sorts, merges and compacts tables, unless their facts show that this is done already. */
final class Ordering {
    private static final String DISTANCE = "#distance";

    private Ordering() {}

    /** Returns the rows ascending by these columns, with the absent ones anywhere among them. */
    static RowStream ascending(RowStream table, List<String> columns) {
        if (table.facts().ascendsBy(columns)) {
            return table;
        }
        if (table.facts().runsOf(table.rows()).stream()
                .allMatch(run -> run.facts().ascendsBy(columns))) {
            return mergedRuns(table.copy(), columns);
        }
        // An absent row may hold anything, and a later change of type keeps only the order of valid values and of
        // zeros.
        RowStream own = table.map(row -> row.clearedIfAbsent(columns)).copy();
        own.networksBy(row -> row.keyOf(columns)).sort(own.rows());
        return own.with(own.facts().inOrders(List.of(columns)));
    }

    /** Returns the present rows first, in this order and then by all other columns, so that the order shows nothing more than the rows. */
    static RowStream sorted(RowStream table, List<Order> asked) {
        Facts facts = table.facts();
        List<Order> orders = new ArrayList<>(asked);
        List<String> known =
                facts.orders().stream().filter(facts::hasNoTiesIn).findFirst().orElse(List.of());
        Stream.concat(known.stream(), table.schema().names().stream()).forEach(column -> {
            if (orders.stream().noneMatch(order -> order.column().equals(column))) {
                orders.add(Order.by(column));
            }
        });
        if (isSettled(facts, orders)) {
            RowStream compact = compacted(table);
            return compact.with(compact.facts().sorted());
        }
        List<Order> deciding = untilNoTies(facts, orders);
        RowStream own = table.copy();
        own.networksBy(row -> row.keyIn(deciding).append(row.isPresent().not().wires()))
                .sort(own.rows());
        return own.with(facts.inOrders(List.of()).withDense(true).sorted()).first(facts.most());
    }

    /** Returns the rows of the first table, and then those of the second. */
    static RowStream concatenated(RowStream first, RowStream second) {
        InvalidInputException.unless(
                first.schema().names().equals(second.schema().names()),
                "the tables have different columns: " + first.schema().names() + " and "
                        + second.schema().names());
        Schema both = new Schema(first.schema().columns().stream()
                .map(column -> new Schema.Column(
                        column.name(),
                        Types.union(column.type(), second.schema().typeOf(column.name()))))
                .toList());
        int rows = first.rows() + second.rows();
        RowArray array = first.space().loops.array(rows, both.width());
        first.writeTo(array, both);
        second.writeTo(array.from(first.rows()), both);
        Facts facts = Facts.ofRuns(
                first.facts().runsOf(first.rows()),
                second.facts().runsOf(second.rows()),
                first.facts().most() + second.facts().most());
        return RowStream.of(first.space(), array, both, rows, facts);
    }

    private static RowStream mergedRuns(RowStream own, List<String> columns) {
        Networks networks = own.networksBy(row -> row.keyOf(columns));
        int merged = 0;
        for (Facts.Run run : own.facts().runs()) {
            networks.merge(merged, run.rows());
            merged += run.rows();
        }
        return own.with(own.facts().inOrders(List.of(columns)));
    }

    /**
     * Moves the present rows to the front, in their order (Goodrich, 2011). Each row moves by the number of absent ones before
     * it, one bit of that distance at a time and the lowest first, so that no two ever meet.
     */
    static RowStream compacted(RowStream table) {
        if (table.facts().isDense() || table.rows() == 1) {
            return table.first(table.facts().most());
        }
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(table.rows() - 1);
        RowStream own = table.scan(bits, (row, carry) -> {
                    UInt absent = carry.next(bits).asUnsigned();
                    carry.keep(absent.add(row.isPresent().not().wires().asUnsigned()));
                    Row marked = row.with(DISTANCE, absent);
                    return marked.clearedIfAbsent(marked.schema().names());
                })
                .copy();

        LoopBuilder loops = table.space().loops;
        RowArray staying = own.source();
        RowArray moving = loops.array(own.rows(), staying.width());
        LoopBuilder.Body split = (builder, reads) -> split(reads.get(0), staying.width() - bits);
        LoopBuilder.Body land =
                (builder, reads) -> List.of(IntStream.range(0, reads.get(0).size())
                        .mapToObj(row -> reads.get(0).get(row).xor(reads.get(1).get(row)))
                        .toList());
        for (int gap = 1; gap < own.rows(); gap *= 2) {
            loops.loop(Indices.upTo(own.rows()), List.of(staying), List.of(staying, moving), split);
            loops.loop(Indices.upTo(own.rows() - gap), List.of(staying, moving.from(gap)), List.of(staying), land);
        }
        Facts facts = table.facts().inOrders(List.of()).withDense(true);
        return own.with(table.facts().isSorted() ? facts.sorted() : facts)
                .first(facts.most())
                .select(table.schema().names());
    }

    /** Returns each row among the staying or the moving ones, and zeros among the others. Its distance loses the bit that decided. */
    private static List<List<Wires>> split(List<Wires> rows, int distanceAt) {
        List<Wires> staying = new ArrayList<>();
        List<Wires> moving = new ArrayList<>();
        for (Wires row : rows) {
            Wire moves = row.get(distanceAt);
            Wires next = Wires.concat(List.of(
                    row.slice(0, distanceAt),
                    row.slice(distanceAt + 1, row.width() - distanceAt - 1),
                    moves.builder().zeros(1)));
            staying.add(next.xor(next.and(moves)));
            moving.add(next.and(moves));
        }
        return List.of(staying, moving);
    }

    private static boolean isSettled(Facts facts, List<Order> orders) {
        List<Order> deciding = untilNoTies(facts, orders);
        return deciding.stream().allMatch(order -> order.equals(Order.by(order.column())))
                && facts.ascendsBy(deciding.stream().map(Order::column).toList());
    }

    private static List<Order> untilNoTies(Facts facts, List<Order> orders) {
        List<String> columns = orders.stream().map(Order::column).toList();
        int count = 0;
        while (count < orders.size() && !facts.hasNoTiesIn(columns.subList(0, count))) {
            count++;
        }
        return orders.subList(0, count);
    }
}
