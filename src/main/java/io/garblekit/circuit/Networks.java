package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Batcher's odd-even networks (1968), on rows in place. Each layer is one loop over pairs of rows that are a fixed gap apart. */
@Internal
public final class Networks {
    private final LoopBuilder loops;
    private final RowArray array;
    private final LoopBuilder.Body comparators;

    /** The function says whether one row must come before another. */
    public Networks(LoopBuilder loops, RowArray array, BiFunction<Wires, Wires, Wire> before) {
        this.loops = loops;
        this.array = array;
        this.comparators = (builder, pairs) -> {
            List<Wires> lows = new ArrayList<>();
            List<Wires> highs = new ArrayList<>();
            for (int pair = 0; pair < pairs.get(0).size(); pair++) {
                Wires low = pairs.get(0).get(pair);
                Wires high = pairs.get(1).get(pair);
                Wires difference = low.xor(high).and(before.apply(high, low));
                lows.add(low.xor(difference));
                highs.add(high.xor(difference));
            }
            return List.of(lows, highs);
        };
    }

    /** It takes about n·lg²(n)/4 comparisons. */
    public void sort(int rows) {
        for (int run = 1; run < rows; run *= 2) {
            mergeRuns(run, 0, rows);
        }
    }

    /** Merges the first rows with those after them, both sorted, in about n·lg(n)/2 comparisons. */
    public void merge(int first, int second) {
        if (first == 0) {
            return;
        }
        int run = Integer.highestOneBit(2 * Math.max(first, second) - 1);
        mergeRuns(run, run - first, run + second);
    }

    /**
     * Merges each two neighbouring runs. The rows are at the places from {@code start} up to {@code end}. Places before
     * them count as lower than all rows, and places after them as higher, so comparisons with either are left out.
     */
    private void mergeRuns(int run, int start, int end) {
        for (int gap = run; gap > 0; gap /= 2) {
            int offset = gap % run;
            Indices all = new Indices(0, end, gap, run - offset, 2 * run);
            int first = firstVisitFrom(all, start - offset);
            int last = firstVisitFrom(all, end - gap - offset);
            List<RowArray> pairs = List.of(array.from(offset - start), array.from(offset + gap - start));
            loops.loop(new Indices(first, last - first, gap, run - offset, 2 * run), pairs, pairs, comparators);
        }
    }

    private static int firstVisitFrom(Indices indices, int row) {
        int low = 0;
        int high = indices.count();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (indices.rowOf(middle) < row) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
