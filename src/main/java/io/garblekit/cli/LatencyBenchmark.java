package io.garblekit.cli;

import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The online phase of prepared executions, one after another, as the last party sees it. */
record LatencyBenchmark(Venue venue, Settings settings, int batch) implements Benchmark {
    static final List<String> PROTOCOLS = List.of("lindell-riva", "dualex", "lego");

    /** Over a long distance one at a time is slow, and they all take the same time. */
    static final int DISTANT_EXECUTIONS = 16;

    @Override
    public Map<Figure, Double> runOnce() {
        String name = JobConfig.job(settings).protocol().name() + ", ";
        boolean distant = !venue.link().roundTrip().isZero();
        // A time lies between two calls.
        int count = Math.max(2, distant ? Math.min(batch, DISTANT_EXECUTIONS) : batch);
        Venue.Run run = venue.run(settings, Part.Load.oneByOne(Math.max(batch, count), count));
        int rounds = run.summary().rounds("online");
        Map<Figure, Double> figures = new LinkedHashMap<>();
        figures.put(new Figure(name + "one execution", "ms"), run.callMillis());
        figures.put(new Figure(name + "rounds", "per execution"), (double) rounds);
        if (distant) {
            double delay = rounds * (double) venue.link().oneWayNanos() / 1e6;
            figures.put(new Figure(name + "time over the rounds' delay", "times"), run.callMillis() / delay);
        }
        return figures;
    }
}
