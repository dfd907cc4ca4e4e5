package io.garblekit.table;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Maybe;
import io.garblekit.circuit.RowArray;
import io.garblekit.circuit.Type;
import io.garblekit.circuit.Types;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Groups rows and aggregates each group. Few possible groups each get accumulators of their own; otherwise the rows are sorted. */
final class Grouping {
    /** Up to so many groups, accumulators for each cost less than a sort. */
    private static final int FEW_GROUPS = 64;

    private static final String EVERY_ROW = "#row";
    private static final String STATE = "#state";

    private final Schema keys;
    private final Map<String, Statistic> statistics = new LinkedHashMap<>();
    private final List<Accumulator> accumulators = new ArrayList<>();

    /** A group's row before it is finished: its key, and the wires of all accumulators. */
    private final Schema unfinished;

    private final RowStream table;

    private Grouping(RowStream given, List<String> keyColumns, List<Aggregate> aggregates) {
        RowStream marked = given.select(Stream.concat(
                        keyColumns.stream(), aggregates.stream().flatMap(aggregate -> aggregate.column().stream()))
                .distinct()
                .toList());
        Map<Aggregate, String> sources = new HashMap<>();
        for (Aggregate aggregate : aggregates) {
            String column = aggregate.column().orElse(EVERY_ROW);
            if (aggregate.isDistinct()) {
                marked = Marks.firstOfEachValue(marked, keyColumns, column, "#first " + column);
                column = "#first " + column;
            }
            if (aggregate.kind() == Aggregate.Kind.MEDIAN) {
                marked = Marks.middleValues(marked, keyColumns, column, "#middle " + column);
                column = "#middle " + column;
            }
            sources.put(aggregate, column);
        }
        this.table = marked.map(row -> row.with(EVERY_ROW, row.builder().constant(false)));
        Row sample = Row.sample(table.schema());
        for (Aggregate aggregate : aggregates) {
            Statistic statistic = Statistic.of(
                    aggregate.kind(),
                    requireNonNull(sources.get(aggregate)),
                    sample,
                    given.facts().most());
            InvalidInputException.unless(
                    statistics.put(aggregate.name(), statistic) == null && !keyColumns.contains(aggregate.name()),
                    "two columns are named " + aggregate.name());
            accumulators.addAll(statistic.accumulators());
        }
        this.keys = sample.select(keyColumns).schema();
        this.unfinished = keys.and(
                STATE,
                Types.unsigned(Math.max(
                        1, accumulators.stream().mapToInt(Accumulator::width).sum())));
    }

    /** Without keys there is always one group, even of no rows. */
    static RowStream of(RowStream table, List<String> keys, List<Aggregate> aggregates) {
        Grouping grouping = new Grouping(table, keys, aggregates);
        int possible = grouping.keys.columns().stream()
                .map(column -> column.type().size())
                .reduce(BigInteger.ONE, BigInteger::multiply)
                .min(BigInteger.valueOf(Integer.MAX_VALUE))
                .intValue();
        RowStream groups = possible <= FEW_GROUPS ? grouping.eachPossibleGroup(possible) : grouping.sortedRuns();
        Facts facts = Facts.none(
                        keys.isEmpty() ? 1 : Math.min(possible, table.facts().most()))
                .alsoAscendingBy(keys)
                .withKeys(List.of(new Facts.Key(Set.copyOf(keys), false)));

        // Finishing can be dear, so it is worth dropping absent rows first where most of them must be.
        RowStream fewer =
                facts.most() <= groups.rows() / 4 ? Ordering.compacted(groups.with(facts)) : groups.with(facts);
        return fewer.map(grouping::finish);
    }

    private RowStream eachPossibleGroup(int groups) {
        int width = unfinished.width();
        RowArray states = table.pass(groups * width, List.of(), (rows, carry) -> {
            List<Wires> next = new ArrayList<>();
            for (int group = 0; group < groups; group++) {
                Row key = possibleKey(group, rows.get(0).builder());
                List<Wire> isMember = rows.stream()
                        .map(row -> row.isPresent()
                                .and(Carry.same(row.keyOf(keys.names()), key.keyOf(keys.names()), row.builder())))
                        .toList();
                Row state = after(Row.on(unfinished, carry.next(width)), rows, isMember)
                        .with(key);
                next.add((keys.columns().isEmpty() ? state.presentIf(key.isPresent()) : state).wiresAs(unfinished));
            }
            carry.keep(Wires.concat(next));
            return List.of();
        });
        return RowStream.of(table.space(), states.cutInto(width), unfinished, groups, Facts.none(groups));
    }

    /** A group comes out at the first row of the next one, and the last group after all rows. */
    private RowStream sortedRuns() {
        Workspace space = table.space();
        int width = unfinished.width();
        RowArray groups = space.loops.array(table.rows() + 1, width);
        RowArray last = Ordering.ascending(table, keys.names()).pass(width, List.of(groups), (rows, carry) -> {
            List<Wires> ended = new ArrayList<>();
            for (Row row : rows) {
                Wires wires = carry.next(width);
                Row group = Row.on(unfinished, wires);
                Wire goesOn = Carry.same(row.keyOf(keys.names()), group.keyOf(keys.names()), row.builder());
                ended.add(group.presentIf(group.isPresent().and(goesOn.not())).wiresAs(unfinished));
                Row state = after(Row.on(unfinished, wires.and(goesOn)), List.of(row), List.of(row.isPresent()));
                carry.keep(state.with(row.select(keys.names())).wiresAs(unfinished));
            }
            return ended;
        });
        space.once(List.of(last), List.of(groups.from(table.rows())), (builder, rows) -> rows.get(0));
        return RowStream.of(space, groups.from(1), unfinished, table.rows(), Facts.none(table.rows()));
    }

    private Row after(Row group, List<Row> rows, List<Wire> isMember) {
        Carry state = new Carry(group.get(STATE).wires());
        List<Wires> next = accumulators.stream()
                .map(each -> each.after(state.next(each.width()), rows, isMember))
                .toList();
        return (next.isEmpty() ? group : group.with(STATE, Wires.concat(next).asUnsigned()))
                .presentIf(isMember.stream().reduce(group.isPresent(), Wire::or));
    }

    private Row finish(Row group) {
        Carry state = new Carry(group.get(STATE).wires());
        Row row = group.select(keys.names());
        for (Map.Entry<String, Statistic> statistic : statistics.entrySet()) {
            List<Maybe<?>> figures = statistic.getValue().accumulators().stream()
                    .<Maybe<?>>map(each -> each.resultOf(state.next(each.width())))
                    .toList();
            row = row.with(statistic.getKey(), statistic.getValue().finish().apply(figures));
        }
        return row;
    }

    /** Returns the key of this rank among all that the columns' types allow. */
    private Row possibleKey(int rank, CircuitBuilder builder) {
        Row key = Row.of(builder.constant(true));
        int left = rank;
        for (int index = keys.columns().size() - 1; index >= 0; index--) {
            Type<?> type = keys.columns().get(index).type();
            int size = type.size().intValue();
            key = key.with(keys.names().get(index), builder.constant(type, type.valueAt(left % size)));
            left /= size;
        }
        return key;
    }
}
