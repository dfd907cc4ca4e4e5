package io.garblekit.bench;

import io.garblekit.memory.JvmMemory;
import io.garblekit.program.ProgressBar;
import io.garblekit.program.Terminal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Warms a benchmark up, and repeats it. */
public record Medians(Terminal terminal, Duration warmUp, int runs) {
    public Figures of(String name, Benchmark benchmark) {
        if (!benchmark.isRepeated()) {
            return benchmark.runOnce();
        }
        Map<Figures.Figure, DoubleStream.Builder> samples = new LinkedHashMap<>();
        try (ProgressBar progress = new ProgressBar(terminal)) {
            progress.update(name, 0, runs + 1L);
            long start = System.nanoTime();
            do {
                JvmMemory.collectGarbage();
                benchmark.rehearse();
            } while (System.nanoTime() - start < warmUp.toNanos());
            for (int run = 1; run <= runs; run++) {
                progress.update(name, run, runs + 1L);
                JvmMemory.collectGarbage();
                benchmark
                        .runOnce()
                        .forEach((figure, value) -> samples.computeIfAbsent(figure, unused -> DoubleStream.builder())
                                .add(value));
            }
        }
        Figures medians = new Figures("");
        samples.forEach(
                (figure, values) -> medians.add(figure.name(), figure.unit(), Benchmark.median(values.build())));
        return medians;
    }
}
