package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.protocol.Progress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Whole batches on random inputs, with all parties in this JVM, as `local` runs it. */
final class ProtocolBenchmark implements Benchmark {
    private final Settings settings;
    private final Job job;
    private final int batch;
    private final int executions;

    ProtocolBenchmark(Settings settings, int batch, int batches) {
        this.settings = settings;
        this.job = JobConfig.job(settings);
        this.batch = batch;
        this.executions = batch * batches;
    }

    @Override
    public Map<Figure, Double> runOnce() {
        Executions work = new Executions(job, JobConfig.options(settings), batch, executions, Executions.PER_CALL);
        return figures(runChecked(work, new NetworkConfig(settings)::startOnLoopback));
    }

    static RunSummary runChecked(Executions work, Function<List<String>, List<NettyNetwork>> loopback) {
        Trial trial = Trial.random(work.job().circuit());
        List<Executions.Result> results = work.runAll(loopback, trial.inputs(), Progress.NONE);
        trial.requireCorrect(results.stream().map(Executions.Result::outputs).toList());
        return new RunSummary(results);
    }

    private Map<Figure, Double> figures(RunSummary summary) {
        String name = job.protocol().name();
        Map<Figure, Double> figures = new LinkedHashMap<>();
        figures.put(new Figure(name + ", set-up", "ms"), summary.millis("setup"));
        Set<String> phases = job.plan(batch).phases().keySet();
        for (String phase : phases) {
            long bytes = summary.totalBytes(phase);
            figures.put(new Figure(name + ", " + phase, "ms per execution"), summary.millis(phase) / executions);
            figures.put(new Figure(name + ", " + phase + " traffic", "kB per execution"), bytes / 1e3 / executions);
        }
        if (phases.size() > 1) {
            double total = phases.stream().mapToDouble(summary::millis).sum();
            figures.put(
                    new Figure(name + ", " + String.join(" plus ", phases), "ms per execution"), total / executions);
        }
        return figures;
    }
}
