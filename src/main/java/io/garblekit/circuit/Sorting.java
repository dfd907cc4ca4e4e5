package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Batcher's odd-even merge sort (1968): about n·lg²(n)/4 comparisons, in an order that does not depend on the values. */
public final class Sorting {
    private static final int LEAST_COMPARISONS_IN_LOOPS = 1000;

    private Sorting() {}

    /** Returns the numbers in ascending order. */
    public static <T extends Integral<T>> List<T> sort(List<T> values) {
        int width = values.stream().mapToInt(Integral::width).max().orElse(0);
        return sort(values.stream().map(value -> value.resize(width)).toList(), (a, b) -> a.lessThan(b));
    }

    /** Sorts values of one width, such as records, by whether one must come before another. The sort is not stable.
     * A sort with more gates than one circuit may list becomes loops, and then the comparison can use no other wires.
     */
    public static <T extends Signal<T>> List<T> sort(List<T> values, BiFunction<T, T, Wire> before) {
        if (needsLoops(values, before)) {
            return sortInLoops(values, before);
        }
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

    /** Smaller sorts stay as listed gates, since stored batches depend on how a circuit compiles. */
    private static <T extends Signal<T>> boolean needsLoops(List<T> values, BiFunction<T, T, Wire> before) {
        double lg = StrictMath.log(Math.max(1, values.size())) / StrictMath.log(2);
        long comparisons = (long) (values.size() * (lg * lg - lg + 4) / 4) - values.size();
        if (comparisons < LEAST_COMPARISONS_IN_LOOPS) {
            return false;
        }
        CircuitBuilder trial = new CircuitBuilder();
        T like = values.get(0);
        List<T> pair = Stream.of("a", "b")
                .map(name -> like.with(trial.input(name, like.wires().width(), Port.Format.NUMBER_LSB_FIRST)))
                .collect(Collectors.toCollection(ArrayList::new));
        int inputs = trial.netlist().size();
        try {
            order(pair, 0, 1, before);
        } catch (InvalidInputException usesOtherWires) {
            return false;
        }
        return comparisons * (trial.netlist().size() - inputs) > Netlist.MAX_NODES;
    }

    private static <T extends Signal<T>> List<T> sortInLoops(List<T> values, BiFunction<T, T, Wire> before) {
        T like = values.get(0);
        int width = like.wires().width();
        LoopBuilder loops = new LoopBuilder();
        RowArray rows = loops.array(values.size(), width);
        Indices all = Indices.upTo(values.size());
        loops.loop(all, List.of(loops.input("rows", values.size(), width)), List.of(rows), (builder, same) -> same);
        new Networks(loops, rows, (a, b) -> before.apply(like.with(a), like.with(b))).sort(values.size());
        loops.loop(all, List.of(rows), List.of(loops.output("sorted", values.size(), width)), (builder, same) -> same);
        Wires sorted = like.wires()
                .get(0)
                .builder
                .call(
                        loops.build(),
                        Wires.concat(values.stream().map(Signal::wires).toList()));
        return IntStream.range(0, values.size())
                .mapToObj(index -> like.with(sorted.slice(index * width, width)))
                .toList();
    }

    private static <T extends Signal<T>> void order(List<T> row, int low, int high, BiFunction<T, T, Wire> before) {
        T a = row.get(low);
        T b = row.get(high);
        Wires exchanged = a.wires().xor(b.wires()).and(before.apply(b, a));
        row.set(low, a.with(a.wires().xor(exchanged)));
        row.set(high, b.with(b.wires().xor(exchanged)));
    }
}
