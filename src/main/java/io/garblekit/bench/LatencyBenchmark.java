package io.garblekit.bench;

import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import java.util.List;

/** The online phase of prepared executions, one after another, as the last party sees it. */
record LatencyBenchmark(Testbed testbed, Settings settings, int batch) implements Benchmark {
    static final List<String> PROTOCOLS = List.of("lindell-riva", "authenticated", "dualex", "lego");

    /** Over a long distance one at a time is slow, and they all take the same time. */
    static final int DISTANT_EXECUTIONS = 16;

    @Override
    public Figures runOnce() {
        String name = JobConfig.job(settings).protocol().name() + ", ";
        boolean distant = !testbed.link().roundTrip().isZero();
        Testbed.Run run = testbed.run(
                settings, PartyRun.Load.oneByOne(batch, distant ? Math.min(batch, DISTANT_EXECUTIONS) : batch));
        int rounds = run.summary().rounds("online");
        Figures figures = new Figures(name);
        figures.add("one execution", "ms", run.callMillis());
        figures.add("rounds", "per execution", (double) rounds);
        if (distant) {
            double delay = rounds * (double) testbed.link().oneWayNanos() / 1e6;
            figures.add("time over the rounds' delay", "times", run.callMillis() / delay);
        }
        return figures;
    }
}
