package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "local", description = "Runs all parties on this machine, over loopback connections.")
final class LocalCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "A job file; its addresses and certificates are not used.")
    private @Nullable Path jobFile;

    @Option(names = "--executions", paramLabel = "N", description = "How many executions of these inputs (1).")
    private int executions = 1;

    @Mixin
    private final JobOptions jobOptions = new JobOptions();

    @Mixin
    private final ValueOptions valueOptions = new ValueOptions();

    LocalCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        Settings settings = jobOptions.settings(jobFile);
        Job job = JobConfig.job(settings);
        Executions work = new Executions(job, JobConfig.options(settings), executions);
        NetworkConfig network = new NetworkConfig(settings);
        GivenInputs inputs = valueOptions.read(job.circuit(), terminal);
        List<Executions.Result> results;
        try (ProgressBar progress = new ProgressBar(terminal)) {
            results = work.runAll(network, inputs, progress);
        }
        new RunSummary(results).print(terminal, valueOptions);
    }
}
