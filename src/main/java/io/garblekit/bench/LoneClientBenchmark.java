package io.garblekit.bench;

import io.garblekit.concurrent.Resources;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.service.credentials.Front;
import java.util.stream.IntStream;

/** One caller of the credential service with a full pool, in turns with the bare online phase of the same job. */
final class LoneClientBenchmark implements Benchmark {
    /** So few that the pool stays above its low mark. */
    private static final int TURNS =
            (Front.USUAL_SIZES.high() - Front.USUAL_SIZES.low() - 2 * Front.USUAL_SIZES.batch()) / PreparedParties.TURN;

    /** The JIT compiles what runs once in a request only after about so many. */
    private static final int WARMING_REQUESTS = 15_000;

    private final Settings settings;
    private boolean warm;

    LoneClientBenchmark(Settings settings) {
        this.settings = settings;
    }

    @Override
    public Figures runOnce() {
        warmUp();
        Latencies latencies = new Latencies(TURNS * PreparedParties.TURN);
        try (Resources resources = new Resources()) {
            PreparedParties bare = new PreparedParties(settings, role -> JobConfig.options(settings), TURNS, resources);
            CredentialSetup service = new CredentialSetup(settings, resources);
            service.awaitFullPool();
            for (int turn = 0; turn < TURNS; turn++) {
                bare.take(turn);
                IntStream.range(turn * PreparedParties.TURN, (turn + 1) * PreparedParties.TURN)
                        .forEach(number -> service.request(number, latencies));
            }
            double floor = bare.latencies().millisAt(50);
            return new Figures("")
                    .add("bare online phase, p50", "ms", floor)
                    .add("lone client, p50", "ms", latencies.millisAt(50))
                    .add("lone client, p99", "ms", latencies.millisAt(99))
                    .add("lone client, p50, relative", "times bare", latencies.millisAt(50) / floor);
        }
    }

    private void warmUp() {
        if (!warm) {
            warm = true;
            Latencies unused = new Latencies(WARMING_REQUESTS);
            try (Resources resources = new Resources()) {
                CredentialSetup service = new CredentialSetup(settings, resources);
                IntStream.range(0, WARMING_REQUESTS).forEach(number -> service.request(number, unused));
            }
        }
    }
}
