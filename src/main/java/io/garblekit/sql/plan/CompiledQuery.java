package io.garblekit.sql.plan;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.SavedCircuit;
import io.garblekit.circuit.SavedForm;
import io.garblekit.memory.Bits;
import io.garblekit.security.StoreException;
import io.garblekit.table.Schema;
import io.garblekit.table.TableOutput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that runs a query on tables of given sizes. It is plain data, so the parties can compare it, and a store can keep it
 * for a later release whose planner would compile the query differently.
 *
 * @param places where each column of the result lies among those of the output
 */
public record CompiledQuery(List<HomeWork> homeWork, Circuit circuit, TableOutput output, List<Integer> places) {
    private static final int FORMAT = 1;

    public static CompiledQuery fromBytes(byte[] bytes) {
        SavedForm.Reader in = new SavedForm.Reader(bytes);
        int format = in.number();
        if (format != FORMAT) {
            throw new StoreException(
                    "the store has this query in format " + format + ", which needs a newer garblekit");
        }
        return new CompiledQuery(
                in.list(() -> HomeWork.read(in)),
                SavedCircuit.read(in),
                new TableOutput(
                        new Schema(in.list(() -> new Schema.Column(in.text(), in.type()))),
                        in.number(),
                        in.number() == 1),
                in.list(in::number));
    }

    public byte[] toBytes() {
        SavedForm.Writer out = new SavedForm.Writer().number(FORMAT);
        SavedCircuit.write(circuit, out.list(homeWork, work -> work.writeTo(out)));
        out.list(output.schema().columns(), column -> out.text(column.name()).type(column.type()))
                .number(output.rows())
                .number(output.isSealed() ? 1 : 0);
        return out.list(places, out::number).toBytes();
    }

    /** Returns the result's rows from a recipient's output. */
    public List<List<@Nullable Object>> read(Bits wires) {
        return output.read(wires).stream()
                .map(row -> places.stream().<@Nullable Object>map(row::get).toList())
                .toList();
    }
}
