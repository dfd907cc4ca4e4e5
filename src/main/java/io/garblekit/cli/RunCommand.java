package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.config.NetworkConfig;
import io.garblekit.protocol.Progress;
import io.garblekit.security.StoreException;
import io.garblekit.store.Dealings;
import io.garblekit.store.Store;
import io.garblekit.store.StoreStatus;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Runs one party of a job. The parties may start in any order.")
final class RunCommand extends ExecutingCommand {
    @Parameters(paramLabel = "JOB", description = "The job file.")
    private Path jobFile;

    @Mixin
    private final Identity identity = new Identity();

    @Mixin
    private final StoreFlags storeFlags = new StoreFlags();

    RunCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    Path jobFile() {
        return jobFile;
    }

    @Override
    List<Executions.Result> execute(Executions work, NetworkConfig network, GivenInputs inputs, Progress progress) {
        String party = identity.party();
        Values own = inputs.all(party);
        // Whatever is wrong on this side should show before the wait for the peer.
        own.toWires(work.job().inputsOf(party), party);
        if (!storeFlags.isGiven()) {
            work.job().plan(work.count());
            return run(work, network, own, progress);
        }
        PreprocessCommand.requirePreprocesses(work.job());
        try (Store store = storeFlags.open()) {
            requirePrepared(work, store);
            return run(work.from(store), network, own, progress);
        }
    }

    private List<Executions.Result> run(Executions work, NetworkConfig network, Values own, Progress progress) {
        try (Network started = identity.startWaiting(network, terminal)) {
            return List.of(work.runAs(identity.party(), started, own, progress));
        }
    }

    /** Whether a stock suffices shows only when it is built from. A ban comes first, since it has emptied the store. */
    private void requirePrepared(Executions work, Store store) {
        Job job = work.job();
        new Dealings(
                        store,
                        job.parties().stream()
                                .filter(party -> !party.equals(identity.party()))
                                .toList())
                .requireGoodStanding();
        StoreStatus status = store.status();
        boolean hasStock =
                job.protocol().keepsStock() && status.supplies().stream().anyMatch(StoreStatus.Supply::isOfStock);
        int prepared = job.preparedIn(status, identity.party());
        if (!hasStock && prepared < work.count()) {
            throw new StoreException(storeFlags.folder() + " has " + prepared + " executions of this job, and "
                    + work.count() + " are needed; preprocess more"
                    + (status.damaged().isEmpty() ? "" : ". Set aside as damaged: " + status.damaged()));
        }
    }
}
