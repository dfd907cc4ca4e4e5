package io.garblekit.cli;

import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.concurrent.Resources;
import io.garblekit.config.NetworkConfig;
import io.garblekit.program.AllParties;
import io.garblekit.program.ProgressBar;
import io.garblekit.program.RunSummary;
import io.garblekit.sql.Query;
import io.garblekit.sql.QueryResult;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "local", description = "Runs all parties on this machine, over loopback connections.")
final class LocalCommand extends ExecutingCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "A job file; its addresses and certificates are not used.")
    private @Nullable Path jobFile;

    @Override
    @Nullable
    Path jobFile() {
        return jobFile;
    }

    @Override
    List<String> playedAmong(List<String> parties) {
        return parties;
    }

    @Override
    List<QueryResult> execute(QueryFiles files, PartyOptions options, NetworkConfig network, ProgressBar progress) {
        Query query = files.query;
        List<String> names = query.parties();
        names.forEach(party -> query.requireTablesOf(party, files.tables.of(party, query)));
        return AllParties.run(
                network.startOnLoopback(names),
                (role, own) -> query.run(
                        names.get(role),
                        own,
                        role == names.size() - 1 ? options.withProgress(progress) : options,
                        files.tables.of(names.get(role), query)));
    }

    @Override
    List<RunSummary.Result> execute(Executions work, RowFiles files, NetworkConfig network, ProgressBar progress) {

        if (!files.streams()) {
            return work.runAll(network, files.local.fixed(), progress);
        }
        List<String> names = work.job().parties();
        try (Resources resources = new Resources()) {
            List<NettyNetwork> networks = network.startOnLoopback(names);
            networks.forEach(resources::add);
            List<Party> parties = AllParties.run(
                    names.size(), role -> work.job().join(names.get(role), networks.get(role), work.options()));
            parties.forEach(resources::add);
            return new RowRun(files, parties, progress).run();
        }
    }
}
