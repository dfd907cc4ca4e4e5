package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.channel.Network;
import io.garblekit.concurrent.Resources;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.engine.serving.ServerSession;
import io.garblekit.service.Server;
import io.garblekit.service.ServerLimits;
import io.garblekit.service.monitor.Meters;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** What `serve` and a key server share: the limits on each client, and serving until the signal. */
abstract class ServingCommand extends LongLivedCommand {
    @Option(
            names = "--budget",
            paramLabel = "N",
            description = "All the executions that a client ever gets (${DEFAULT-VALUE}).")
    private long budget;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "The executions that a client gets in a second (${DEFAULT-VALUE}).")
    private int rate;

    @Option(
            names = "--max-pool",
            paramLabel = "N",
            description = "The most that are kept prepared for a client (${DEFAULT-VALUE}).")
    private int pool = ServerLimits.USUAL_POOL;

    ServingCommand(long usualBudget, int usualRate) {
        this.budget = usualBudget;
        this.rate = usualRate;
    }

    final void serve(
            List<Settings> settings,
            List<Job> jobs,
            BiFunction<Network, PartyOptions, Server.Builder> builder,
            Resources resources,
            CompletableFuture<Void> stop) {
        String self = identity.party();
        List<NetworkConfig> configs = settings.stream().map(NetworkConfig::new).toList();
        List<String> clients = jobs.stream()
                .map(job -> ServerSession.clientOf(job.compiled(), self))
                .toList();
        IntStream.range(0, jobs.size()).forEach(i -> configs.get(i).requireDials(clients.get(i), self));
        ServerLimits limits = ServerLimits.defaults()
                .withBudget(budget)
                .withRate(rate)
                .withPool(pool)
                .withTimeout(configs.get(0).timeout());
        PartyOptions options = openStore(settings.get(0), resources);
        Network network = resources.add(identity.start(configs.get(0), configs.subList(1, configs.size())));
        Server server =
                resources.add(builder.apply(network, options).limits(limits).start());
        monitor(resources, options, jobs, server::isReady, Meters.of(server));
        terminal.err()
                .println(self + " is serving " + String.join(", ", clients)
                        + (configs.get(0).usesTls() ? "" : ", without TLS"));
        stop.join();
        terminal.err().println(self + " is draining");
    }
}
