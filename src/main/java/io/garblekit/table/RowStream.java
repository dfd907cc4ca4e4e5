package io.garblekit.table;

import io.garblekit.circuit.Indices;
import io.garblekit.circuit.Networks;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.RowArray;
import io.garblekit.circuit.UInt;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table as rows in memory, and the steps that have yet to be applied to each. Steps cost no memory until a pass runs them
 * all in one loop, and run again in each pass.
 *
 * @param stored the columns of the rows in memory
 * @param schema the columns after the last step
 * @param rows how many rows there are, with the absent ones
 */
record RowStream(
        Workspace space, RowArray source, Schema stored, List<Step> steps, Schema schema, int rows, Facts facts) {
    /** Its carry is fresh zeros in each pass, or else a fixed row that it only reads. */
    record Step(int carryBits, Optional<RowArray> fixed, BiFunction<Row, Carry, Row> function, Schema result) {}

    /** Takes some consecutive rows at the end of a pass, and returns the wires to write for each, if any. */
    interface Sink {
        List<Wires> take(List<Row> rows, Carry carry);
    }

    static RowStream of(Workspace space, RowArray source, Schema schema, int rows, Facts facts) {
        return new RowStream(space, source, schema, List.of(), schema, rows, facts);
    }

    RowStream with(Facts other) {
        return new RowStream(space, source, stored, steps, schema, rows, other);
    }

    RowStream map(UnaryOperator<Row> function) {
        return scan(0, (row, none) -> function.apply(row));
    }

    RowStream select(List<String> columns) {
        return columns.equals(schema.names())
                ? this
                : map(row -> row.select(columns)).with(facts.about(columns::contains));
    }

    RowStream scan(int carryBits, BiFunction<Row, Carry, Row> function) {
        return then(carryBits, Optional.empty(), function);
    }

    /** The function gets the wires of the array's first row beside each row. */
    RowStream beside(RowArray fixed, BiFunction<Row, Wires, Row> function) {
        return then(fixed.width(), Optional.of(fixed.shared()), (row, carry) -> function.apply(row, carry.wires()));
    }

    int keyWidth(List<String> columns) {
        return columns.stream()
                .mapToInt(column -> schema.typeOf(column).width())
                .sum();
    }

    /** Returns the same rows with no steps left. Other tables may share their memory. */
    RowStream inMemory() {
        return steps.isEmpty() ? this : copy();
    }

    /** Returns the same rows in memory of their own, which may be changed in place. */
    RowStream copy() {
        RowArray target = space.loops.array(rows, schema.width());
        writeTo(target, schema);
        return of(space, target, schema, rows, facts);
    }

    /** Returns the first rows. Checks that are still to run see all of them. */
    RowStream first(int count) {
        return count >= rows ? this : of(space, inMemory().source, schema, count, facts.atMost(count));
    }

    RowStream reversed() {
        return of(space, inMemory().source.reversed(rows), schema, rows, facts.inOrders(List.of()));
    }

    void writeTo(RowArray target, Schema layout) {
        pass(
                0,
                List.of(target),
                (some, none) -> some.stream().map(row -> row.wiresAs(layout)).toList());
    }

    /** Runs all steps on all rows, writes what the sink gives to each target, and returns the sink's last carry. */
    RowArray pass(int carryBits, List<RowArray> targets, Sink sink) {
        List<RowArray> carried = new ArrayList<>();
        steps.forEach(step -> carried.add(step.fixed().orElseGet(() -> space.zeros(step.carryBits()))));
        carried.add(space.zeros(carryBits));
        List<Integer> changing = IntStream.rangeClosed(0, steps.size())
                .filter(i -> i == steps.size() || steps.get(i).fixed().isEmpty())
                .boxed()
                .toList();

        List<RowArray> reads = new ArrayList<>(List.of(source, space.hasFailed));
        reads.addAll(carried);
        List<RowArray> writes = new ArrayList<>(List.of(space.hasFailed));
        changing.forEach(index -> writes.add(carried.get(index)));
        writes.addAll(targets);

        space.loops.loop(Indices.upTo(rows), reads, writes, (builder, given) -> {
            List<Carry> carries = given.stream()
                    .skip(2)
                    .map(shared -> new Carry(shared.get(0)))
                    .toList();
            List<Wires> written = sink.take(
                    given.get(0).stream()
                            .map(wires -> afterSteps(wires, carries))
                            .toList(),
                    carries.get(steps.size()));
            Wire hasFailed = carries.stream()
                    .flatMap(carry -> carry.checks().stream())
                    .map(Wire::not)
                    .reduce(given.get(1).get(0).get(0), Wire::or);
            List<List<Wires>> results = new ArrayList<>(List.of(List.of(hasFailed.wires())));
            changing.forEach(index -> results.add(List.of(carries.get(index).wires())));
            targets.forEach(target -> results.add(written));
            return results;
        });
        return carried.get(steps.size());
    }

    /** Returns the networks that order its rows in place. The key should take no AND gates, since each comparison works it out again. */
    Networks networksBy(Function<Row, Wires> key) {
        Function<Wires, UInt> number = wires -> key.apply(Row.on(stored, wires)).asUnsigned();
        return new Networks(space.loops, source, (a, b) -> number.apply(a).lessThan(number.apply(b)));
    }

    /** Each step's row takes the types that were found when it was added, since later steps rely on those. */
    private Row afterSteps(Wires wires, List<Carry> carries) {
        Row row = Row.on(stored, wires);
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            row = Row.on(
                    step.result(),
                    step.function().apply(row, carries.get(index)).wiresAs(step.result()));
        }
        return row;
    }

    private RowStream then(int carryBits, Optional<RowArray> fixed, BiFunction<Row, Carry, Row> function) {
        Row sample = Row.sample(schema);
        Schema result = function.apply(
                        sample, new Carry(sample.builder().input("carry", carryBits, Port.Format.NUMBER_LSB_FIRST)))
                .schema();
        List<Step> more = Stream.concat(steps.stream(), Stream.of(new Step(carryBits, fixed, function, result)))
                .toList();
        return new RowStream(space, source, stored, more, result, rows, facts);
    }
}
