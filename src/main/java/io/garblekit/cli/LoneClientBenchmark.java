package io.garblekit.cli;

import io.garblekit.config.Settings;
import io.garblekit.service.credentials.Front;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** One caller of the credential service with a full pool, beside the bare online phase of the same job. */
record LoneClientBenchmark(Settings settings) implements Benchmark {
    /** So few that the pool stays above its low mark. */
    private static final int REQUESTS =
            Front.USUAL_SIZES.high() - Front.USUAL_SIZES.low() - 2 * Front.USUAL_SIZES.batch();

    @Override
    public Map<Figure, Double> runOnce() {
        double bare = new StoreBenchmark(settings, REQUESTS).fromMemory().millisAt(50);
        Latencies latencies = new Latencies(REQUESTS);
        try (Resources resources = new Resources()) {
            CredentialRig rig = new CredentialRig(settings, resources);
            rig.awaitFullPool();
            IntStream.range(0, REQUESTS).forEach(number -> rig.request(number, latencies));
        }
        Map<Figure, Double> figures = new LinkedHashMap<>();
        figures.put(new Figure("bare online phase, p50", "ms"), bare);
        figures.put(new Figure("lone client, p50", "ms"), latencies.millisAt(50));
        figures.put(new Figure("lone client, p99", "ms"), latencies.millisAt(99));
        figures.put(new Figure("lone client, p50, relative", "times bare"), latencies.millisAt(50) / bare);
        return figures;
    }
}
