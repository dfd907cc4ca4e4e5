package io.garblekit.cli;

import static java.util.Objects.requireNonNull;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import java.util.LinkedHashMap;
import java.util.Map;

/** `shelat-shen` end to end, as garbled AND gates over all copies. A small circuit runs several times. */
final class StreamingBenchmark implements Benchmark {
    /** A million AND gates, unless the user names a circuit: the protocol is meant for large ones. */
    static final String CIRCUIT = "edit-distance:400";

    private static final double ANDS_PER_RUN = 1 << 27;

    private final Settings settings;
    private final Job job;
    private final double andsPerExecution;
    private final int executions;

    StreamingBenchmark(Settings settings, int mostExecutions) {
        this.settings = settings;
        this.job = JobConfig.job(settings);
        this.andsPerExecution = (double) job.circuit().compiled().ands()
                * requireNonNull(job.plan(1).parameters().get("circuits"));
        this.executions = (int) Math.min(mostExecutions, Math.ceil(ANDS_PER_RUN / andsPerExecution));
    }

    @Override
    public Map<Figure, Double> runOnce() {
        RunSummary summary = ProtocolBenchmark.runChecked(
                new Executions(job, JobConfig.options(settings), executions),
                new NetworkConfig(settings)::startOnLoopback);
        double millis = summary.millis("online") / executions;
        String name = Terminal.format(
                "%s, %,d ANDs, ",
                job.protocol().name(), job.circuit().compiled().ands());
        Map<Figure, Double> figures = new LinkedHashMap<>();
        figures.put(new Figure(name + "online", "ms per execution"), millis);
        figures.put(
                new Figure(name + "online traffic", "kB per execution"),
                summary.totalBytes("online") / 1e3 / executions);
        figures.put(new Figure(name + "online rounds", "per execution"), (double) summary.rounds("online"));
        figures.put(new Figure(name + "garbled gates", "million AND/s"), andsPerExecution / 1e3 / millis);
        return figures;
    }
}
