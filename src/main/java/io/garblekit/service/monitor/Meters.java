package io.garblekit.service.monitor;

import static java.util.Objects.requireNonNull;

import io.garblekit.Partnership;
import io.garblekit.Report;
import io.garblekit.annotation.Internal;
import io.garblekit.service.Pool;
import io.garblekit.service.Server;
import io.garblekit.store.Store;
import io.garblekit.store.StoreStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Collection;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Micrometer meters, for any registry. None depends on an input, an output, or on what became of a bad circuit. */
public final class Meters {
    private Meters() {}

    /** The totals of one connection, whose meters are told from another's by the tags. Remove them when it is closed. */
    public static MeterBinder of(Partnership connection, Tags tags) {
        return registry -> {
            Tags own = tags.and("party", connection.name())
                    .and("protocol", connection.report().protocol());
            counter(registry, "party.executions", own, () -> connection.report().executions());
            for (String name : connection.report().phases().keySet()) {
                Supplier<Report.Phase> phase =
                        () -> requireNonNull(connection.report().phases().get(name));
                counter(
                        registry,
                        "party.sent.bytes",
                        own.and("phase", name),
                        () -> phase.get().bytesSent());
                counter(
                        registry,
                        "party.busy.millis",
                        own.and("phase", name),
                        () -> phase.get().time().toMillis());
            }
        };
    }

    public static MeterBinder of(Server server) {
        return registry -> {
            gauge(registry, "server.budget", Tags.empty(), () -> server.limits().budget());
            for (int i = 0; i < server.clients().size(); i++) {
                int index = i;
                Supplier<Server.ClientStatus> client = () -> server.clients().get(index);
                Tags tags = Tags.of("peer", client.get().name());
                gauge(registry, "server.connections", tags, () -> client.get().connections());
                counter(registry, "server.executions", tags, () -> client.get().executions());
                counter(registry, "server.refusals", tags, () -> client.get().refusals());
                counter(registry, "server.failures", tags, () -> client.get().failures());
            }
        };
    }

    public static MeterBinder of(Pool pool) {
        return registry -> {
            gauge(registry, "pool.connected", Tags.empty(), () -> pool.status().connected() ? 1 : 0);
            gauge(registry, "pool.prepared", Tags.empty(), () -> pool.status().prepared());
            gauge(registry, "pool.waiting", Tags.empty(), () -> pool.status().waiting());
            counter(
                    registry,
                    "pool.executions",
                    Tags.empty(),
                    () -> pool.status().executions());
            counter(registry, "pool.failures", Tags.empty(), () -> pool.status().failures());
        };
    }

    public static MeterBinder of(Store store, Collection<String> peers) {
        return registry -> {
            gauge(
                    registry,
                    "store.damaged",
                    Tags.empty(),
                    () -> store.status().damaged().size());
            gauge(
                    registry,
                    "store.bytes",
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
                gauge(registry, "peer.cheated", tags, () -> peer.get().ban().isEmpty() ? 0 : 1);
                gauge(registry, "peer.hangups", tags, () -> peer.get().hangUps());
                gauge(registry, "peer.charged", tags, () -> peer.get().executions());
            }
        };
    }

    @Internal
    public static void gauge(MeterRegistry registry, String name, Tags tags, LongSupplier value) {
        Gauge.builder("garblekit." + name, value::getAsLong).tags(tags).register(registry);
    }

    /** A registry holds a counter's source only weakly, so the source is the registry itself. */
    @Internal
    public static void counter(MeterRegistry registry, String name, Tags tags, LongSupplier value) {
        FunctionCounter.builder("garblekit." + name, registry, unused -> (double) value.getAsLong())
                .tags(tags)
                .register(registry);
    }
}
