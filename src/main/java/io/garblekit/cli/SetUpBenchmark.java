package io.garblekit.cli;

import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import java.util.Map;
import java.util.stream.DoubleStream;

/** From open sockets to a party that is ready: the handshake and the base OTs. It takes many connections to warm that code. */
record SetUpBenchmark(Venue venue, Settings settings) implements Benchmark {
    private static final int CONNECTIONS = 9;

    @Override
    public Map<Figure, Double> runOnce() {
        DoubleStream millis = DoubleStream.generate(
                () -> venue.run(settings, Part.Load.batch(1)).summary().millis("setup"));
        return Map.of(
                new Figure(JobConfig.job(settings).protocol().name() + ", warm set-up", "ms"),
                Benchmark.median(millis.limit(CONNECTIONS)));
    }
}
