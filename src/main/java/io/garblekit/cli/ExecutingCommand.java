package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.config.Batches;
import io.garblekit.config.CircuitConfig;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.QueryConfig;
import io.garblekit.config.Settings;
import io.garblekit.config.StateNames;
import io.garblekit.program.ProgressBar;
import io.garblekit.program.RunSummary;
import io.garblekit.security.CheatingException;
import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.QueryResult;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** What `local` and `run` share: the flags, reading job and inputs, and printing the results. */
abstract class ExecutingCommand extends JobCommand {
    @Mixin
    private final RowFlags rowFlags = new RowFlags();

    @Mixin
    private final ValueOptions valueOptions = new ValueOptions();

    @Mixin
    private final TableFlags tableFlags = new TableFlags();

    abstract @Nullable Path jobFile();

    /** Returns the parties that this process plays. */
    abstract List<String> playedAmong(List<String> parties);

    /** Returns the result of each party that this process plays. */
    abstract List<QueryResult> execute(
            QueryFiles files, PartyOptions options, NetworkConfig network, ProgressBar progress);

    abstract List<RunSummary.Result> execute(
            Executions work, RowFiles files, NetworkConfig network, ProgressBar progress);

    boolean usesStore() {
        return false;
    }

    /** Lets the peers stop with a reason, if this process does not play all parties. */
    void tellPeersOfIdFault(Job job, NetworkConfig network) {}

    @Override
    public final void run() {
        Settings settings = jobOptions.settings(jobFile());
        if (CircuitConfig.namesQuery(settings)) {
            runQuery(QueryConfig.of(settings));
        } else {
            runJob(settings);
        }
    }

    private void runQuery(QueryConfig config) {
        rowFlags.requireNoneForQuery();
        PartyOptions options = JobConfig.options(config.settings());
        NetworkConfig network = new NetworkConfig(config.settings());
        QueryFiles files = new QueryFiles(
                config.query(), playedAmong(config.query().parties()), tableFlags, rowFlags, valueOptions, terminal);
        List<QueryResult> results;
        try (ProgressBar progress = new ProgressBar(terminal)) {
            results = execute(files, options, network, progress);
        }
        files.report(results);
    }

    private void runJob(Settings settings) {
        tableFlags.requireNone();
        Job job = JobConfig.job(settings);
        PartyOptions options = JobConfig.options(settings);
        NetworkConfig network = new NetworkConfig(settings);
        LocalParties local = new LocalParties(
                job, playedAmong(job.parties()), valueOptions.read(job.circuit(), terminal), valueOptions);
        List<RunSummary.Result> results;
        try (RowFiles files = new RowFiles(rowFlags, local, jobFile(), terminal);
                ProgressBar progress = new ProgressBar(terminal)) {
            files.idFault.ifPresent(fault -> {
                tellPeersOfIdFault(job, network);
                throw new InvalidInputException(fault);
            });
            StateNames states = StateNames.of(settings);
            int part = usesStore()
                    ? Batches.LARGEST
                    : rowsAtOnce(new BatchMemory(job, options, playedAmong(job.parties())), files, states);
            Executions work = new Executions(job, options.withRows(files.claim(part)), files.total, states);
            try {
                results = execute(work, files, network, progress);
            } catch (CheatingException e) {
                files.history.saveCheating(terminal);
                throw e;
            }
        }
        new RunSummary(results).print(terminal, valueOptions.json(), valueOptions::format);
    }

    /** Refuses what cannot fit. A party would check too, but only for itself, and after waiting for its peers. */
    private static int rowsAtOnce(BatchMemory memory, RowFiles files, StateNames states) {
        if (!files.streams()) {
            // Hidden state makes the executions run one by one.
            memory.require(states.equals(StateNames.NONE) ? files.total : 1);
            return Batches.LARGEST;
        }
        int rows = files.hasChosenBatch() ? files.batch() : memory.largestPartOf(files.batch());
        memory.require(rows);
        return rows;
    }
}
