package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.config.StateNames;
import io.garblekit.protocol.Progress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What `local` and `run` share: the flags, reading job and inputs, and printing the results. */
abstract class ExecutingCommand implements Runnable {
    final Terminal terminal;

    @Option(names = "--executions", paramLabel = "N", description = "How many executions of these inputs (1).")
    private int executions = 1;

    @Mixin
    private final JobOptions jobOptions = new JobOptions();

    @Mixin
    private final ValueOptions valueOptions = new ValueOptions();

    ExecutingCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    abstract @Nullable Path jobFile();

    abstract List<Executions.Result> execute(
            Executions work, NetworkConfig network, GivenInputs inputs, Progress progress);

    @Override
    public final void run() {
        Settings settings = jobOptions.settings(jobFile());
        Job job = JobConfig.job(settings);
        Executions work = new Executions(
                job, JobConfig.options(settings), executions, executions, Executions.PER_CALL, StateNames.of(settings));
        NetworkConfig network = new NetworkConfig(settings);
        GivenInputs inputs = valueOptions.read(job.circuit(), terminal);
        List<Executions.Result> results;
        try (ProgressBar progress = new ProgressBar(terminal)) {
            results = execute(work, network, inputs, progress);
        }
        new RunSummary(results).print(terminal, valueOptions);
    }
}
