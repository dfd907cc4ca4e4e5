package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How time and off-heap memory grow when one dimension of a job grows tenfold. Linear growth reads as ten or less. */
record ScalingBenchmark(Venue venue, String dimension, Size small, Size large) implements Benchmark {
    private static final int GROWTH = 10;

    /** The larger circuits run in smaller batches. */
    private static final int FEWER = 8;

    record Size(Settings settings, int executions) {}

    static List<Benchmark> rows(Venue venue, Settings settings, int executions) {
        int few = Math.max(1, executions / FEWER);
        return List.of(
                new ScalingBenchmark(
                        venue, "executions", new Size(settings, executions), new Size(settings, GROWTH * executions)),
                new ScalingBenchmark(venue, "gates", of(settings, "modexp:10", few), of(settings, "modexp:22", few)),
                new ScalingBenchmark(
                        venue, "input bits", of(settings, "hamming:256", few), of(settings, "hamming:2560", few)));
    }

    @Override
    public Map<Figure, Double> runOnce() {
        Venue.Run before = run(small);
        Venue.Run after = run(large);
        Job job = JobConfig.job(small.settings());
        String name = job.protocol().name() + ", tenfold " + dimension + ", ";
        Map<Figure, Double> figures = new LinkedHashMap<>();
        figures.put(new Figure(name + "time", "times"), millisOf(after, job) / millisOf(before, job));
        figures.put(
                new Figure(name + "memory", "times"), (double) after.offHeapBytes() / (double) before.offHeapBytes());
        return figures;
    }

    private Venue.Run run(Size size) {
        // The last run's off-heap memory goes only when its owners are collected.
        System.gc();
        return venue.run(size.settings(), Part.Load.batch(size.executions()));
    }

    private static Size of(Settings settings, String circuit, int executions) {
        return new Size(settings.with("circuit", circuit, "bench"), executions);
    }

    private static double millisOf(Venue.Run run, Job job) {
        return job.plan(1).phases().keySet().stream()
                .mapToDouble(run.summary()::millis)
                .sum();
    }
}
