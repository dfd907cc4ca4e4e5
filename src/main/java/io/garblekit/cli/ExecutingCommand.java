package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.config.Batches;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.config.StateNames;
import io.garblekit.memory.DirectMemory;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** What `local` and `run` share: the flags, reading job and inputs, and printing the results. */
abstract class ExecutingCommand implements Runnable {
    final Terminal terminal;

    @Mixin
    private final RowFlags rowFlags = new RowFlags();

    @Mixin
    private final JobOptions jobOptions = new JobOptions();

    @Mixin
    private final ValueOptions valueOptions = new ValueOptions();

    ExecutingCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    abstract @Nullable Path jobFile();

    /** Those that this process plays. */
    abstract List<String> parties(Job job);

    abstract List<Executions.Result> execute(
            Executions work, RowFiles files, NetworkConfig network, ProgressBar progress);

    @Override
    public final void run() {
        Settings settings = jobOptions.settings(jobFile());
        Job job = JobConfig.job(settings);
        PartyOptions options = JobConfig.options(settings);
        NetworkConfig network = new NetworkConfig(settings);
        Seats seats = new Seats(job, parties(job), valueOptions.read(job.circuit(), terminal), valueOptions);
        List<Executions.Result> results;
        try (RowFiles files = new RowFiles(rowFlags, seats, terminal);
                ProgressBar progress = new ProgressBar(terminal)) {
            Executions work = new Executions(
                    job,
                    options.withRows(files.claim()),
                    files.total,
                    files.total,
                    Executions.PER_CALL,
                    StateNames.of(settings));
            results = execute(work, files, network, progress);
        }
        new RunSummary(results).print(terminal, valueOptions);
    }

    /** For preprocessing in memory. A party would check too, but only for itself, and after waiting for its peers. */
    final void requireFeasible(Executions work, RowFiles files) {
        Job job = work.job();
        try {
            // Hidden state makes the executions run one by one.
            int together = files.streams() || !work.states().equals(StateNames.NONE) ? 1 : work.count();
            List<Long> bytes = job.plan(together, work.options()).memoryBytes();
            DirectMemory.require(parties(job).stream()
                    .mapToLong(party -> bytes.get(job.parties().indexOf(party)))
                    .sum());
        } catch (InvalidInputException e) {
            throw work.count() <= Batches.usualFor(job)
                    ? e
                    : new InvalidInputException(
                            e.getMessage() + ". To run them in parts, give all parties --batch "
                                    + Batches.usualFor(job),
                            e);
        }
    }
}
