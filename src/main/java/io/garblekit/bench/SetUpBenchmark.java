package io.garblekit.bench;

import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import java.util.stream.DoubleStream;

/** Times the handshake and the base OTs. It takes many connections to warm that code. */
record SetUpBenchmark(Testbed testbed, Settings settings) implements Benchmark {
    private static final int CONNECTIONS = 9;

    @Override
    public Figures runOnce() {
        DoubleStream millis = DoubleStream.generate(
                () -> testbed.run(settings, PartyRun.Load.batch(1)).summary().millis("setup"));
        return new Figures(JobConfig.job(settings).protocol().name())
                .add(", warm set-up", "ms", Benchmark.median(millis.limit(CONNECTIONS)));
    }
}
