package io.garblekit.table;

import io.garblekit.memory.Bits;
import io.garblekit.security.CheatingException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a table lies in an output: its rows, the key if they are sealed, and one bit that says whether all checks passed.
 * Absent rows are zeros, and so is everything after a failed check.
 */
public record TableOutput(Schema schema, int rows, boolean isSealed) {
    /** Returns the present rows, or throws a {@link CheatingException} if a party's table has failed a check. */
    public List<List<@Nullable Object>> read(Bits wires) {
        requirePassed(wires);
        int width = schema.width();
        IntFunction<Bits> pads =
                isSealed ? Sealing.pads(wires.slice(rows * width, Sealing.KEY_BITS), width) : row -> Bits.zeros(width);
        return IntStream.range(0, rows)
                .mapToObj(row -> wires.slice(row * width, width).xor(pads.apply(row)))
                .filter(row -> row.get(0) == 1)
                .map(schema::decode)
                .toList();
    }

    /** Takes the wires of such an output, or of a {@linkplain TableCircuit#verdict verdict}. */
    public static void requirePassed(Bits wires) {
        CheatingException.unless(
                wires.get(wires.length() - 1) == 1,
                "a party's table is out of order, repeats a key, or has a value that its column does not allow");
    }

    int tailWidth() {
        return (isSealed ? Sealing.KEY_BITS : 0) + 1;
    }
}
