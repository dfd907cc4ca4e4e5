package io.garblekit.cli;

import java.util.Map;

/** One piece of work that `bench` repeats. It checks its own results, since a quick wrong answer is worth nothing. */
interface Benchmark {
    record Figure(String name, String unit) {}

    Map<Figure, Double> runOnce();

    /** If not, it is long enough to be its own warm-up. */
    default boolean isRepeated() {
        return true;
    }

    static void requireCorrect(boolean correct) {
        if (!correct) {
            throw new IllegalStateException("the benchmark computed a wrong result");
        }
    }
}
