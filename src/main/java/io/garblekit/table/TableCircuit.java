package io.garblekit.table;

import io.garblekit.annotation.Internal;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.LoopBuilder;
import io.garblekit.circuit.RowArray;
import io.garblekit.circuit.Wire;
import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds a circuit from {@link Table}s. It is made of loops, so building takes the same time for any number of rows. For
 * large tables under {@code authenticated}, name the inputs, and the outputs, so that they sort in the order of their parties.
 */
public final class TableCircuit {
    public static final int MAX_ROWS = 1 << 23;

    /** The wires of each party's random input for sealing. */
    @Internal
    public static final int SEAL_BITS = Sealing.KEY_BITS;

    /** A smaller result waits in memory for the last check, which costs far fewer gates than sealing it. */
    private static final int LEAST_SEALED_BITS = 1 << 19;

    private final Workspace space = new Workspace();
    private final List<Runnable> afterAllChecks = new ArrayList<>();

    /** Declares an input of so many rows, as {@link Schema#encode} gives them. The circuit checks each value against its type. */
    public Table input(String name, Schema schema, int rows) {
        InvalidInputException.unless(
                rows >= 1 && rows <= MAX_ROWS, "a table has 1 to " + MAX_ROWS + " rows, not " + rows);
        return new Table(InputChecks.wellFormed(
                RowStream.of(space, space.loops.input(name, rows, schema.width()), schema, rows, Facts.none(rows))));
    }

    /** Declares an output. A table that was not sorted comes out in an order that follows from its rows alone. */
    public TableOutput output(String name, Table table) {
        return output(List.of(name), table, List.of());
    }

    /**
     * Declares the same table as several outputs. If inputs for sealing are named, a large table that follows row by row
     * from an input leaves as it is made, so that it takes no memory. Only then are those inputs declared.
     */
    @Internal
    public TableOutput output(List<String> names, Table table, List<String> sealInputs) {
        RowStream rows = table.inShowableOrder();
        int width = rows.schema().width();
        boolean isSealed = !sealInputs.isEmpty()
                && space.loops.isInput(rows.source())
                && (long) rows.rows() * width >= LEAST_SEALED_BITS;
        TableOutput layout = new TableOutput(rows.schema(), rows.rows(), isSealed);
        int bits = LoopBuilder.wiresOf(rows.rows(), width);
        List<RowArray> outputs = names.stream()
                .map(name -> space.loops.output(name, 1, bits + layout.tailWidth()))
                .toList();
        List<RowArray> bodies =
                outputs.stream().map(output -> output.cutInto(width)).toList();
        List<RowArray> tails = outputs.stream()
                .map(output -> output.part(bits, layout.tailWidth()))
                .toList();
        if (isSealed) {
            RowArray roundKeys = Sealing.roundKeysOf(
                    space,
                    sealInputs.stream()
                            .map(name -> space.loops.input(name, 1, SEAL_BITS))
                            .toList());
            Sealing.write(rows, roundKeys, bodies);
            afterAllChecks.add(() -> writeVerdict(roundKeys.part(0, SEAL_BITS), tails));
        } else {
            RowStream stored = rows.inMemory();
            afterAllChecks.add(() -> {
                writeUnlessFailed(stored, bodies);
                writeVerdict(space.zeros(0), tails);
            });
        }
        return layout;
    }

    /** Declares an output of one bit for a party that gets no table: whether all checks have passed. */
    public void verdict(String name) {
        RowArray output = space.loops.output(name, 1, 1);
        afterAllChecks.add(() -> writeVerdict(space.zeros(0), List.of(output)));
    }

    /** Returns the circuit, with its inputs and its outputs sorted by name. */
    public Circuit build() {
        afterAllChecks.forEach(Runnable::run);
        afterAllChecks.clear();
        return space.loops.build();
    }

    private void writeUnlessFailed(RowStream table, List<RowArray> targets) {
        Schema schema = table.schema();
        table.beside(
                        space.hasFailed,
                        (row, failed) -> row.presentIf(
                                        row.isPresent().and(failed.get(0).not()))
                                .clearedIfAbsent(schema.names()))
                .pass(
                        0,
                        targets,
                        (rows, none) ->
                                rows.stream().map(row -> row.wiresAs(schema)).toList());
    }

    private void writeVerdict(RowArray key, List<RowArray> targets) {
        space.once(List.of(key, space.hasFailed), targets, (builder, given) -> {
            Wire passed = given.get(1).get(0).not();
            return given.get(0).and(passed).append(passed.wires());
        });
    }
}
