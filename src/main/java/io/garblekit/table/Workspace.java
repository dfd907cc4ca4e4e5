package io.garblekit.table;

import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Indices;
import io.garblekit.circuit.LoopBuilder;
import io.garblekit.circuit.RowArray;
import io.garblekit.circuit.Wires;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/** The loops of one circuit of tables, and the bit that any failed check sets. */
final class Workspace {
    final LoopBuilder loops = new LoopBuilder();
    final RowArray hasFailed = zeros(1);

    /** Returns one row of zeros, which the visits of a loop share. */
    RowArray zeros(int width) {
        RowArray row = loops.array(1, width).shared();
        if (width > 0) {
            once(List.of(), List.of(row), (builder, none) -> builder.zeros(width));
        }
        return row;
    }

    /** Writes a function of the first row of each source to the first row of each target. */
    void once(List<RowArray> sources, List<RowArray> targets, BiFunction<CircuitBuilder, List<Wires>, Wires> function) {
        loops.loop(
                Indices.upTo(1),
                sources,
                targets,
                (builder, reads) -> Collections.nCopies(
                        targets.size(),
                        List.of(function.apply(
                                builder, reads.stream().map(rows -> rows.get(0)).toList()))));
    }
}
