package io.garblekit.cli;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Warms a benchmark up, and repeats it. */
record Medians(Terminal terminal, Duration warmUp, int runs) {
    Map<Benchmark.Figure, Double> of(String name, Benchmark benchmark) {
        if (!benchmark.isRepeated()) {
            return benchmark.runOnce();
        }
        Map<Benchmark.Figure, DoubleStream.Builder> samples = new LinkedHashMap<>();
        try (ProgressBar progress = new ProgressBar(terminal)) {
            progress.update(name, 0, runs + 1L);
            long start = System.nanoTime();
            do {
                collectLastRun();
                benchmark.rehearse();
            } while (System.nanoTime() - start < warmUp.toNanos());
            for (int run = 1; run <= runs; run++) {
                progress.update(name, run, runs + 1L);
                collectLastRun();
                benchmark
                        .runOnce()
                        .forEach((figure, value) -> samples.computeIfAbsent(figure, unused -> DoubleStream.builder())
                                .add(value));
            }
        }
        Map<Benchmark.Figure, Double> medians = new LinkedHashMap<>();
        samples.forEach((figure, values) -> medians.put(figure, Benchmark.median(values.build())));
        return medians;
    }

    /** Its off-heap memory goes only when its owners are collected. */
    private static void collectLastRun() {
        System.gc();
    }
}
