package io.garblekit.cli;

import java.util.Map;

/** One piece of work that `bench` repeats. It checks its own results, since a quick wrong answer is worth nothing. */
interface Benchmark {
    record Figure(String name, String unit) {}

    Map<Figure, Double> runOnce();

    static void requireCorrect(boolean correct) {
        if (!correct) {
            throw new IllegalStateException("the benchmark computed a wrong result");
        }
    }
}
