package io.garblekit.cli;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Warms a benchmark up, and repeats it. */
record Medians(Terminal terminal, int runs) {
    /** The warm-up has as many runs as are measured, but starts none after this. */
    private static final Duration WARM_UP = Duration.ofSeconds(10);

    Map<Benchmark.Figure, Double> of(String name, Benchmark benchmark) {
        if (!benchmark.isRepeated()) {
            return benchmark.runOnce();
        }
        Map<Benchmark.Figure, DoubleStream.Builder> samples = new LinkedHashMap<>();
        try (ProgressBar progress = new ProgressBar(terminal)) {
            progress.update(name, 0, runs + 1L);
            long start = System.nanoTime();
            for (int run = 0; run < runs && System.nanoTime() - start < WARM_UP.toNanos(); run++) {
                runAfresh(benchmark);
            }
            for (int run = 1; run <= runs; run++) {
                progress.update(name, run, runs + 1L);
                runAfresh(benchmark)
                        .forEach((figure, value) -> samples.computeIfAbsent(figure, unused -> DoubleStream.builder())
                                .add(value));
            }
        }
        Map<Benchmark.Figure, Double> medians = new LinkedHashMap<>();
        samples.forEach((figure, values) -> medians.put(figure, Benchmark.median(values.build())));
        return medians;
    }

    private static Map<Benchmark.Figure, Double> runAfresh(Benchmark benchmark) {
        // The last run's off-heap memory goes only when its owners are collected.
        System.gc();
        return benchmark.runOnce();
    }
}
