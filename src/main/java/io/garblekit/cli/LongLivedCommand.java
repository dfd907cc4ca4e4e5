package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.concurrent.Resources;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.service.monitor.Meters;
import io.garblekit.service.monitor.Monitor;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the servers and the client share: a party with a store and a monitor, which drains when it is told to stop. */
abstract class LongLivedCommand extends PartyCommand {
    @Option(
            names = "--monitor",
            paramLabel = "[HOST:]PORT",
            description = "Offers /healthz, /readyz and /metrics there; on loopback unless a host is given.")
    private @Nullable String monitor;

    /** Returns when the command should end. */
    abstract void work(Resources resources, CompletableFuture<Void> stop);

    @Override
    public final void run() {
        monitorAddress();
        try (Resources resources = new Resources()) {
            work(resources, Shutdown.requested());
        }
    }

    final PartyOptions openStore(Settings settings, Resources resources) {
        return JobConfig.options(settings).withStore(resources.add(storeFlags.openOrCreateWithItsKey(terminal)));
    }

    /** It goes on answering while the rest drains. */
    final void monitor(
            Resources resources, PartyOptions options, List<Job> jobs, BooleanSupplier ready, MeterBinder meters) {
        Set<String> peers = new TreeSet<>();
        jobs.forEach(job -> peers.addAll(job.parties()));
        peers.remove(identity.party());
        monitorAddress()
                .ifPresent(address -> resources.addOutermost(Monitor.start(
                        address,
                        ready,
                        List.of(meters, Meters.of(options.store().orElseThrow(), peers)))));
    }

    private Optional<InetSocketAddress> monitorAddress() {
        return Optional.ofNullable(monitor).map(text -> NetworkConfig.addressOf("--monitor", text));
    }
}
