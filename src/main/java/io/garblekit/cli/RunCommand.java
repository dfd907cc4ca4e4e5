package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Values;
import io.garblekit.channel.Network;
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

@Command(name = "run", description = "Runs one party of a job. The parties may start in any order.")
final class RunCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(paramLabel = "JOB", description = "The job file.")
    private Path jobFile;

    @Option(names = "--party", required = true, paramLabel = "NAME", description = "Which party this is.")
    private String party;

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "Its private key (its certificate's name, ending in .key).")
    private @Nullable Path keyFile;

    @Option(names = "--executions", paramLabel = "N", description = "How many executions of these inputs (1).")
    private int executions = 1;

    @Mixin
    private final JobOptions jobOptions = new JobOptions();

    @Mixin
    private final ValueOptions valueOptions = new ValueOptions();

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        Settings settings = jobOptions.settings(jobFile);
        Job job = JobConfig.job(settings);
        Executions work = new Executions(job, JobConfig.options(settings), executions);
        NetworkConfig config = new NetworkConfig(settings);
        Values inputs = valueOptions.read(job.circuit(), terminal).all(party);
        // Whatever is wrong on this side should show before the wait for the peer.
        inputs.toWires(job.inputsOf(party), party);
        job.plan(executions);

        Executions.Result result;
        try (Network network = config.start(party, keyFile);
                ProgressBar progress = new ProgressBar(terminal)) {
            if (terminal.errIsTerminal()) {
                terminal.err().println(party + " is waiting for its peer" + (config.usesTls() ? "" : ", without TLS"));
            }
            result = work.runAs(party, network, inputs, progress);
        }
        new RunSummary(List.of(result)).print(terminal, valueOptions);
    }
}
