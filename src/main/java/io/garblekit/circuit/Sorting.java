package io.garblekit.circuit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Batcher's odd-even merge sort (1968): about n·lg²(n)/4 comparisons, in an order that does not depend on the values. */
public final class Sorting {
    private Sorting() {}

    /** Returns the numbers in ascending order. */
    public static <T extends Integral<T>> List<T> sort(List<T> values) {
        int width = values.stream().mapToInt(Integral::width).max().orElse(0);
        return sort(values.stream().map(value -> value.resize(width)).toList(), (a, b) -> a.lessThan(b));
    }

    /** Sorts values of one width, such as records, by whether one must come before another. The sort is not stable. */
    public static <T extends Signal<T>> List<T> sort(List<T> values, BiFunction<T, T, Wire> before) {
        List<T> row = new ArrayList<>(values);
        int count = row.size();
        for (int run = 1; run < count; run *= 2) {
            for (int gap = run; gap > 0; gap /= 2) {
                for (int start = gap % run; start + gap < count; start += 2 * gap) {
                    for (int low = start; low < Math.min(start + gap, count - gap); low++) {
                        if (low / (2 * run) == (low + gap) / (2 * run)) {
                            order(row, low, low + gap, before);
                        }
                    }
                }
            }
        }
        return List.copyOf(row);
    }

    private static <T extends Signal<T>> void order(List<T> row, int low, int high, BiFunction<T, T, Wire> before) {
        T a = row.get(low);
        T b = row.get(high);
        Wires exchanged = a.wires().xor(b.wires()).and(before.apply(b, a));
        row.set(low, a.with(a.wires().xor(exchanged)));
        row.set(high, b.with(b.wires().xor(exchanged)));
    }
}
