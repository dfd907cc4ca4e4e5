package io.garblekit.bench;

import io.garblekit.concurrent.Resources;
import io.garblekit.config.Settings;
import io.garblekit.memory.JvmMemory;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Many callers of the credential service, for longer than any pool lasts. A wrong answer or a refusal ends it. */
record SoakBenchmark(Settings settings, int requests, int clients) implements Benchmark {
    private static final int ROUNDS = 10;
    private static final List<Integer> MEASURED_AFTER = List.of(1, 4, 7, 10);

    @Override
    public boolean isRepeated() {
        return false;
    }

    @Override
    public Figures runOnce() {
        Figures figures = new Figures("");
        Latencies latencies = new Latencies(requests);
        SimpleMeterRegistry meters = new SimpleMeterRegistry();

        long nanos = 0;
        try (Resources resources = new Resources()) {
            CredentialSetup rig = new CredentialSetup(settings, resources);
            rig.front().meters().bindTo(meters);
            for (int round = 1; round <= ROUNDS; round++) {
                long start = System.nanoTime();
                request(rig, latencies, requestsAfter(round - 1), requestsAfter(round));
                nanos += System.nanoTime() - start;
                if (MEASURED_AFTER.contains(round)) {
                    addMemory(figures, " after " + requestsAfter(round));
                }
            }
        }
        figures.add("right answers to " + clients + " clients", "per second", requests * 1e9 / nanos);
        figures.add("p50", "ms", latencies.millisAt(50));
        figures.add("p99", "ms", latencies.millisAt(99));
        figures.add(
                "leaked by HTTP",
                "buffers",
                meters.get("garblekit.http.buffers").gauge().value());
        return figures;
    }

    private int requestsAfter(int rounds) {
        return (int) ((long) requests * rounds / ROUNDS);
    }

    private void request(CredentialSetup rig, Latencies latencies, int from, int to) {
        AtomicInteger next = new AtomicInteger(from);
        Runnable client = () -> {
            for (int number = next.getAndIncrement(); number < to; number = next.getAndIncrement()) {
                rig.request(number, latencies);
            }
        };
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        try {
            CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(client, threads))
                            .limit(clients)
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            threads.shutdown();
        }
    }

    private static void addMemory(Figures figures, String when) {
        JvmMemory.collectGarbage();
        figures.add("heap" + when, "MB", JvmMemory.heapUsed() / 1e6);
        figures.add("direct memory" + when, "MB", JvmMemory.offHeapUsed() / 1e6);
    }
}
