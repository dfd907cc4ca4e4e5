package io.garblekit.bench;

import static java.util.Objects.requireNonNull;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.primitive.Toolkit;
import io.garblekit.program.RunSummary;
import io.garblekit.program.Terminal;
import io.garblekit.protocol.authenticated.Authenticated;
import java.util.Collections;
import java.util.Set;

/** Whole batches of one protocol, beside what the machine or the link would allow. */
final class ProtocolBenchmark implements Benchmark {
    /** A million AND gates, unless the user names a circuit: `shelat-shen` is meant for large ones. */
    static final String STREAMED_CIRCUIT = "edit-distance:400";

    private static final double STREAMED_ANDS_PER_RUN = 1 << 27;

    private final Testbed testbed;
    private final Settings settings;
    private final Toolkit toolkit;
    private final Job job;
    private final PartyRun.Load load;
    private final String name;
    private boolean rehearsed;

    ProtocolBenchmark(Testbed testbed, Settings settings, Toolkit toolkit, int batch, int batches) {
        this.testbed = testbed;
        this.settings = settings;
        this.toolkit = toolkit;
        this.job = JobConfig.job(settings);
        if (streams()) {
            this.load = PartyRun.Load.batch((int) Math.min(batch, Math.ceil(STREAMED_ANDS_PER_RUN / garbledAnds())));
            this.name = Terminal.format(
                    "%s, %,d ANDs, ",
                    job.protocol().name(), job.circuit().compiled().ands());
        } else {
            this.load = new PartyRun.Load(batch, batches, 0);
            this.name = job.protocol().name() + ", ";
        }
    }

    @Override
    public Figures runOnce() {
        Testbed.Run run = testbed.run(settings, load);
        RunSummary summary = run.summary();
        Figures figures = new Figures("");
        figures.add(name + "set-up", "ms", summary.millis("setup"));
        Set<String> phases = job.plan(load.batch()).phases().keySet();
        phases.forEach(phase -> addPhase(phase, summary, figures));
        double millis = phases.stream().mapToDouble(summary::millis).sum();
        if (phases.size() > 1) {
            figures.add(name + String.join(" plus ", phases), "ms per execution", millis / load.count());
        }
        if (streams()) {
            figures.add(name + "online rounds", "per execution", (double) summary.rounds("online"));
            figures.add(name + "garbled gates", "million AND/s", garbledAnds() * load.count() / millis / 1e3);
        }
        long bytes = phases.stream().mapToLong(summary::totalBytes).sum();
        if (job.protocol().name().equals(Authenticated.NAME)) {
            double ands = (double) job.circuit().compiled().ands() * load.count();
            figures.add(name + "AND gates", "million AND/s", ands / millis / 1e3);
            figures.add(name + "traffic", "bytes per AND", (double) bytes / ands);
            figures.add(name + "off-heap memory", "MB", (double) run.offHeapBytes() / 1e6);
        }
        if (testbed.link().equals(Link.LOOPBACK)) {
            double floor = 1e3 * Floors.measure(toolkit, settings).secondsFor(bytes, run.aesBlocks());
            figures.add(name + "floor", "ms per execution", floor / load.count());
            figures.add(name + "time over floor", "times", millis / floor);
        }
        return figures;
    }

    @Override
    public void rehearse() {
        // Cold, the floors would read too high, and their compiling would disturb the next run.
        if (!rehearsed && testbed.link().equals(Link.LOOPBACK)) {
            Floors.measure(toolkit, settings);
        }
        rehearsed = true;
        testbed.run(settings, load);
    }

    private void addPhase(String phase, RunSummary summary, Figures figures) {
        figures.add(name + phase, "ms per execution", summary.millis(phase) / load.count());
        figures.add(
                name + phase + " traffic", "kB per execution", (double) summary.totalBytes(phase) / 1e3 / load.count());
        // With three parties, one's bytes take two links.
        if (testbed.link().isCapped() && job.parties().size() == 2) {
            double busy = (double) testbed.link()
                            .nanosToCarry(Collections.max(summary.bytes(phase).values()))
                    / 1e6;
            figures.add(name + phase + " keeps the link busy", "%", 100 * busy / summary.millis(phase));
        }
    }

    private boolean streams() {
        return job.protocol().name().equals("shelat-shen");
    }

    /** Returns the AND gates of all copies of one execution. */
    private double garbledAnds() {
        return (double) job.circuit().compiled().ands()
                * requireNonNull(job.plan(1).parameters().get("circuits"));
    }
}
