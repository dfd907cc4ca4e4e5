package io.garblekit.service.monitor;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.garblekit.concurrent.OwnThreads;
import io.garblekit.memory.MemoryBudget;
import io.garblekit.service.http.Call;
import io.garblekit.service.http.HttpServer;
import io.garblekit.service.http.Reply;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;

/** {@code /healthz}, {@code /readyz} and {@code /metrics}, over plain HTTP and for anyone who can reach the address. */
public final class Monitor implements AutoCloseable {
    private static final int WAITING_SCRAPES = 8;
    private static final Duration LONGEST_CLOSE = Duration.ofSeconds(5);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final OwnThreads threads = new OwnThreads("metrics");

    /** A store's meters may wait for its disk, and {@code /healthz} must not wait with them. */
    private final ExecutorService scraper = threads.boundedPool(1, WAITING_SCRAPES);

    private final BooleanSupplier ready;
    private final HttpServer http;

    private Monitor(InetSocketAddress address, BooleanSupplier ready, List<MeterBinder> meters) {
        this.ready = ready;
        meters.forEach(binder -> binder.bindTo(registry));
        new JvmMemoryMetrics().bindTo(registry);
        Meters.gauge(
                registry,
                "buffers.lent",
                "Buffers that open connections are using",
                Tags.empty(),
                MemoryBudget.OFF_HEAP::buffersLent);
        this.http = HttpServer.start(address, null, this::answer);
    }

    public static Monitor start(InetSocketAddress address, BooleanSupplier ready, List<MeterBinder> meters) {
        return new Monitor(address, ready, meters);
    }

    public InetSocketAddress address() {
        return http.address();
    }

    @Override
    public void close() {
        http.close();
        threads.stop(scraper, LONGEST_CLOSE);
        registry.close();
    }

    private CompletableFuture<Reply> answer(Call call) {
        if (!call.method().equals("GET") && !call.method().equals("HEAD")) {
            return completedFuture(Reply.text(405, "use GET").withHeader("Allow", "GET, HEAD"));
        }
        return switch (call.path()) {
            case "/healthz" -> completedFuture(Reply.text(200, "alive"));
            case "/readyz" ->
                completedFuture(ready.getAsBoolean() ? Reply.text(200, "ready") : Reply.text(503, "not ready"));
            case "/metrics" -> scrape();
            default -> completedFuture(Reply.text(404, "there are /healthz, /readyz and /metrics"));
        };
    }

    private CompletableFuture<Reply> scrape() {
        try {
            return CompletableFuture.supplyAsync(
                    () -> new Reply(200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape(), Map.of()),
                    scraper);
        } catch (RejectedExecutionException busy) {
            return completedFuture(Reply.text(503, "too many scrapes are waiting"));
        }
    }
}
