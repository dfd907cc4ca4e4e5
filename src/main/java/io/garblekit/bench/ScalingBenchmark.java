package io.garblekit.bench;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.memory.JvmMemory;
import java.util.List;

/** How time and off-heap memory grow when one dimension of a job grows tenfold. Linear growth reads as ten or less. */
record ScalingBenchmark(Testbed testbed, String dimension, Size small, Size large) implements Benchmark {
    private static final int GROWTH = 10;

    /** The larger circuits run in smaller batches. */
    private static final int FEWER = 8;

    record Size(Settings settings, int executions) {}

    static List<Benchmark> rows(Testbed testbed, Settings settings, int executions) {
        int few = Math.max(1, executions / FEWER);
        return List.of(
                new ScalingBenchmark(
                        testbed, "executions", new Size(settings, executions), new Size(settings, GROWTH * executions)),
                new ScalingBenchmark(testbed, "gates", of(settings, "modexp:10", few), of(settings, "modexp:22", few)),
                new ScalingBenchmark(
                        testbed, "input bits", of(settings, "hamming:256", few), of(settings, "hamming:2560", few)));
    }

    @Override
    public Figures runOnce() {
        Testbed.Run before = run(small);
        Testbed.Run after = run(large);
        Job job = JobConfig.job(small.settings());
        String name = job.protocol().name() + ", tenfold " + dimension + ", ";
        return new Figures(name)
                .add("time", "times", millisOf(after, job) / millisOf(before, job))
                .add("memory", "times", (double) after.offHeapBytes() / (double) before.offHeapBytes());
    }

    private Testbed.Run run(Size size) {
        JvmMemory.collectGarbage();
        return testbed.run(size.settings(), PartyRun.Load.batch(size.executions()));
    }

    private static Size of(Settings settings, String circuit, int executions) {
        return new Size(settings.with("circuit", circuit, "bench"), executions);
    }

    private static double millisOf(Testbed.Run run, Job job) {
        return job.plan(1).phases().keySet().stream()
                .mapToDouble(run.summary()::millis)
                .sum();
    }
}
