package io.garblekit.service.monitor;

import static java.util.Objects.requireNonNull;

import io.garblekit.Partnership;
import io.garblekit.Report;
import io.garblekit.annotation.Internal;
import io.garblekit.channel.Network;
import io.garblekit.service.Pool;
import io.garblekit.service.Server;
import io.garblekit.store.Store;
import io.garblekit.store.StoreStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Collection;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Micrometer meters, for any registry. None depends on an input, an output, or on what became of a bad circuit. */
public final class Meters {
    private static final Duration[] LATENCY_BUCKETS = LongStream.of(
                    1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private Meters() {}

    /** The totals of one connection, whose meters are told from another's by the tags. Remove them when it is closed. */
    public static MeterBinder of(Partnership connection, Tags tags) {
        return registry -> {
            Tags own = tags.and("party", connection.name())
                    .and("protocol", connection.report().protocol());
            counter(
                    registry,
                    "party.executions",
                    "Executions that have run",
                    own,
                    () -> connection.report().executions());
            for (String name : connection.report().phases().keySet()) {
                Supplier<Report.Phase> phase =
                        () -> requireNonNull(connection.report().phases().get(name));
                counter(
                        registry,
                        "party.sent.bytes",
                        "Bytes sent",
                        own.and("phase", name),
                        () -> phase.get().bytesSent());
                counter(
                        registry,
                        "party.busy.millis",
                        "Milliseconds spent in calls",
                        own.and("phase", name),
                        () -> phase.get().time().toMillis());
            }
        };
    }

    public static MeterBinder of(Server server) {
        return registry -> {
            bindExpiries(server.network(), registry);
            gauge(
                    registry,
                    "server.budget",
                    "Executions that a client ever gets",
                    Tags.empty(),
                    () -> server.limits().budget());
            for (int i = 0; i < server.clients().size(); i++) {
                int index = i;
                Supplier<Server.ClientStatus> client = () -> server.clients().get(index);
                Tags tags = Tags.of("peer", client.get().name());
                server.addLatencyListener(
                        client.get().name(),
                        timer(registry, "server.latency", "Time to answer a call to compute", tags)::record);
                gauge(
                        registry,
                        "server.connections",
                        "Open connections",
                        tags,
                        () -> client.get().connections());
                counter(
                        registry,
                        "server.executions",
                        "Executions answered",
                        tags,
                        () -> client.get().executions());
                counter(
                        registry,
                        "server.refusals",
                        "Requests beyond a limit",
                        tags,
                        () -> client.get().refusals());
                counter(
                        registry,
                        "server.failures",
                        "Connections that ended in mid-work",
                        tags,
                        () -> client.get().failures());
            }
        };
    }

    public static MeterBinder of(Pool pool) {
        return registry -> {
            bindExpiries(pool.network(), registry);
            pool.addLatencyListener(
                    timer(registry, "pool.latency", "Time from a request to its answer", Tags.empty())::record);
            gauge(
                    registry,
                    "pool.connected",
                    "1 while connected",
                    Tags.empty(),
                    () -> pool.status().connected() ? 1 : 0);
            gauge(
                    registry,
                    "pool.prepared",
                    "Executions that are ready",
                    Tags.empty(),
                    () -> pool.status().prepared());
            gauge(
                    registry,
                    "pool.waiting",
                    "Requests that wait",
                    Tags.empty(),
                    () -> pool.status().waiting());
            counter(
                    registry,
                    "pool.executions",
                    "Requests answered",
                    Tags.empty(),
                    () -> pool.status().executions());
            counter(
                    registry,
                    "pool.failures",
                    "Connections not made, or lost",
                    Tags.empty(),
                    () -> pool.status().failures());
        };
    }

    public static MeterBinder of(Store store, Collection<String> peers) {
        return registry -> {
            gauge(
                    registry,
                    "store.damaged",
                    "Damaged files",
                    Tags.empty(),
                    () -> store.status().damaged().size());
            gauge(
                    registry,
                    "store.bytes",
                    "Size of the stored records",
                    Tags.empty(),
                    () -> store.status().supplies().stream()
                            .mapToLong(StoreStatus.Supply::bytes)
                            .sum());
            for (String name : peers) {
                Tags tags = Tags.of("peer", name);
                Supplier<StoreStatus.Peer> peer = () -> store.status().peers().stream()
                        .filter(known -> known.name().equals(name))
                        .findFirst()
                        .orElse(new StoreStatus.Peer(name, "", 0, 0));
                gauge(
                        registry,
                        "peer.cheated",
                        "1 if the peer is banned",
                        tags,
                        () -> peer.get().ban().isEmpty() ? 0 : 1);
                gauge(
                        registry,
                        "peer.hangups",
                        "Hang-ups counted",
                        tags,
                        () -> peer.get().hangUps());
                gauge(
                        registry,
                        "peer.charged",
                        "Executions charged to the budget",
                        tags,
                        () -> peer.get().executions());
            }
        };
    }

    @Internal
    public static void gauge(MeterRegistry registry, String name, String meaning, Tags tags, LongSupplier value) {
        Gauge.builder("garblekit." + name, value::getAsLong)
                .description(meaning)
                .tags(tags)
                .register(registry);
    }

    /** A registry holds a counter's source only weakly, so the source is the registry itself. */
    @Internal
    public static void counter(MeterRegistry registry, String name, String meaning, Tags tags, LongSupplier value) {
        FunctionCounter.builder("garblekit." + name, registry, unused -> (double) value.getAsLong())
                .description(meaning)
                .tags(tags)
                .register(registry);
    }

    private static Timer timer(MeterRegistry registry, String name, String meaning, Tags tags) {
        return Timer.builder("garblekit." + name)
                .description(meaning)
                .serviceLevelObjectives(LATENCY_BUCKETS)
                .tags(tags)
                .register(registry);
    }

    private static void bindExpiries(Network network, MeterRegistry registry) {
        network.certificateExpiries()
                .forEach((party, first) -> gauge(
                        registry,
                        "certificate.expiry.seconds",
                        "When the certificate ends, since 1970",
                        Tags.of("party", party),
                        () -> network.certificateExpiries()
                                .getOrDefault(party, first)
                                .getEpochSecond()));
    }
}
