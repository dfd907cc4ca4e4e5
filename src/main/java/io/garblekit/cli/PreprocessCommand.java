package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.config.CircuitConfig;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.QueryConfig;
import io.garblekit.config.Settings;
import io.garblekit.program.ProgressBar;
import io.garblekit.program.RunSummary;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.spi.Phase;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.Query;
import io.garblekit.sql.TableRows;
import io.garblekit.store.Store;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "preprocess",
        description = "Runs one party's offline phase, and keeps it in a store for `run --store`.")
final class PreprocessCommand extends PartyCommand {

    @Option(names = "--executions", paramLabel = "N", description = "How many to prepare, as one batch.")
    private int executions;

    @Option(
            names = "--stock",
            split = ",",
            paramLabel = "GATES,INPUTS,OUTPUTS",
            hideParamSyntax = true,
            description = "Under lego: first adds so much stock, for any circuits.")
    private List<Long> stock = new ArrayList<>();

    @Mixin
    private final ValueOptions valueOptions = new ValueOptions();

    @Mixin
    private final TableFlags tableFlags = new TableFlags();

    static void requirePreprocesses(Protocol protocol) {
        if (!protocol.preprocesses()) {
            throw new InvalidInputException(protocol.name() + " has no preprocessing to store; run it without --store");
        }
    }

    @Override
    public void run() {
        Settings settings = jobOptions.settings(jobFile);
        if (CircuitConfig.namesQuery(settings)) {
            prepareQuery(QueryConfig.of(settings));
        } else {
            prepareJob(settings);
        }
    }

    private void prepareQuery(QueryConfig config) {
        Query query = config.query();
        PartyOptions options = JobConfig.options(config.settings());
        NetworkConfig network = new NetworkConfig(config.settings());
        requirePreprocesses(query.protocol());
        valueOptions.requireNoneForQuery();
        InvalidInputException.unless(
                stock.isEmpty() && executions >= 1, "a query takes --executions of at least 1, and no --stock");
        TableRows[] tables = tableFlags.forSizes(query, List.of(identity.party()), terminal);
        Query.Prepared prepared;
        try (Store store = storeFlags.openOrCreate(terminal);
                Network started = identity.startWaiting(network, terminal);
                ProgressBar progress = new ProgressBar(terminal)) {
            prepared = query.preprocess(
                    identity.party(), started, options.withStore(store).withProgress(progress), executions, tables);
        }
        new RunSummary(List.of(RunSummary.Result.withoutOutputs(identity.party(), prepared.report())))
                .printPrepared(terminal, valueOptions.json(), prepared.available());
    }

    private void prepareJob(Settings settings) {
        tableFlags.requireNone();
        Job job = JobConfig.job(settings);
        PartyOptions options = JobConfig.options(settings);
        NetworkConfig network = new NetworkConfig(settings);
        requirePreprocesses(job.protocol());
        Stock amount = amountFor(job);
        Values fixed = valueOptions.read(job.circuit(), terminal).someOf(job, identity.party());
        RunSummary.Result result;
        int prepared;
        try (Store store = storeFlags.openOrCreate(terminal);
                Network started = identity.startWaiting(network, terminal);
                ProgressBar progress = new ProgressBar(terminal);
                Party party = job.join(
                        identity.party(), started, options.withStore(store).withProgress(progress))) {
            if (!amount.equals(Stock.NONE)) {
                party.partnership().addStock(amount);
            }
            if (executions > 0) {
                party.preprocess(executions, fixed);
            }
            prepared = party.available();
            result = RunSummary.Result.withoutOutputs(party.name(), party.report());
        }
        new RunSummary(List.of(result)).printPrepared(terminal, valueOptions.json(), prepared);
    }

    private Stock amountFor(Job job) {
        ProtocolDescriptor protocol = job.compiled().definition().protocol();
        if (!stock.isEmpty() && (stock.size() != 3 || !protocol.phases().contains(Phase.INDEPENDENT))) {
            throw new InvalidInputException("--stock is for lego, and takes GATES,INPUTS,OUTPUTS");
        }
        Stock amount = stock.isEmpty() ? Stock.NONE : new Stock(stock.get(0), stock.get(1), stock.get(2));
        if (executions < 0 || (executions == 0 && amount.equals(Stock.NONE))) {
            throw new InvalidInputException("--executions must be at least 1");
        } else if (executions > 0) {
            protocol.requireStorable();
            job.plan(executions);
        }
        return amount;
    }
}
