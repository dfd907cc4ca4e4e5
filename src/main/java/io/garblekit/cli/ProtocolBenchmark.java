package io.garblekit.cli;

import static java.util.Objects.requireNonNull;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.primitive.Toolkit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Whole batches of one protocol, beside what the machine or the link would allow. */
final class ProtocolBenchmark implements Benchmark {
    /** A million AND gates, unless the user names a circuit: `shelat-shen` is meant for large ones. */
    static final String STREAMED_CIRCUIT = "edit-distance:400";

    private static final double STREAMED_ANDS_PER_RUN = 1 << 27;

    private final Venue venue;
    private final Settings settings;
    private final Toolkit toolkit;
    private final Job job;
    private final Part.Load load;
    private final String name;
    private boolean rehearsed;

    ProtocolBenchmark(Venue venue, Settings settings, Toolkit toolkit, int batch, int batches) {
        this.venue = venue;
        this.settings = settings;
        this.toolkit = toolkit;
        this.job = JobConfig.job(settings);
        if (streams()) {
            this.load = Part.Load.batch((int) Math.min(batch, Math.ceil(STREAMED_ANDS_PER_RUN / garbledAnds())));
            this.name = Terminal.format(
                    "%s, %,d ANDs, ",
                    job.protocol().name(), job.circuit().compiled().ands());
        } else {
            this.load = new Part.Load(batch, batch * batches, Executions.PER_CALL);
            this.name = job.protocol().name() + ", ";
        }
    }

    @Override
    public Map<Figure, Double> runOnce() {
        Venue.Run run = venue.run(settings, load);
        RunSummary summary = run.summary();
        Map<Figure, Double> figures = new LinkedHashMap<>();
        figures.put(new Figure(name + "set-up", "ms"), summary.millis("setup"));
        Set<String> phases = job.plan(load.prepared()).phases().keySet();
        phases.forEach(phase -> addPhase(phase, summary, figures));
        double millis = phases.stream().mapToDouble(summary::millis).sum();
        if (phases.size() > 1) {
            figures.put(new Figure(name + String.join(" plus ", phases), "ms per execution"), millis / load.count());
        }
        if (streams()) {
            figures.put(new Figure(name + "online rounds", "per execution"), (double) summary.rounds("online"));
            figures.put(
                    new Figure(name + "garbled gates", "million AND/s"), garbledAnds() * load.count() / millis / 1e3);
        }
        if (venue.link().equals(Link.LOOPBACK)) {
            long bytes = phases.stream().mapToLong(summary::totalBytes).sum();
            double floor = 1e3 * Floors.measure(toolkit, settings).secondsFor(bytes, run.aesBlocks());
            figures.put(new Figure(name + "floor", "ms per execution"), floor / load.count());
            figures.put(new Figure(name + "time over floor", "times"), millis / floor);
        }
        return figures;
    }

    @Override
    public void rehearse() {
        // Cold, the floors would read too high, and their compiling would disturb the next run.
        if (!rehearsed && venue.link().equals(Link.LOOPBACK)) {
            Floors.measure(toolkit, settings);
        }
        rehearsed = true;
        venue.run(settings, load);
    }

    private void addPhase(String phase, RunSummary summary, Map<Figure, Double> figures) {
        figures.put(new Figure(name + phase, "ms per execution"), summary.millis(phase) / load.count());
        figures.put(
                new Figure(name + phase + " traffic", "kB per execution"),
                (double) summary.totalBytes(phase) / 1e3 / load.count());
        // With three parties, one's bytes take two links.
        if (venue.link().isCapped() && job.parties().size() == 2) {
            double busy = (double) venue.link()
                            .nanosToCarry(Collections.max(summary.bytes(phase).values()))
                    / 1e6;
            figures.put(new Figure(name + phase + " keeps the link busy", "%"), 100 * busy / summary.millis(phase));
        }
    }

    private boolean streams() {
        return job.protocol().name().equals("shelat-shen");
    }

    /** Over all copies of one execution. */
    private double garbledAnds() {
        return (double) job.circuit().compiled().ands()
                * requireNonNull(job.plan(1).parameters().get("circuits"));
    }
}
