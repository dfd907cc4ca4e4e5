package io.garblekit.bench;

import java.util.stream.DoubleStream;

/** One piece of work that `bench` repeats. It checks its own results, since a quick wrong answer is worth nothing. */
public interface Benchmark {
    Figures runOnce();

    default void rehearse() {
        runOnce();
    }

    /** If not, it is long enough to be its own warm-up. */
    default boolean isRepeated() {
        return true;
    }

    /** Returns the median, or zero if there are no values. */
    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? 0 : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** Repeats the work for at least so long. */
    static double perSecond(long nanos, Runnable work) {
        long start = System.nanoTime();
        long passes = 0;
        long elapsed;
        do {
            work.run();
            passes++;
            elapsed = System.nanoTime() - start;
        } while (elapsed < nanos);
        return 1e9 * (double) passes / (double) elapsed;
    }

    static void requireCorrect(boolean correct) {
        if (!correct) {
            throw new IllegalStateException("the benchmark computed a wrong result");
        }
    }
}
