package io.garblekit.bench;

import static java.util.Objects.requireNonNull;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.program.RunSummary;
import io.garblekit.program.Terminal;
import io.garblekit.psi.PsiSizes;
import io.garblekit.psi.SetIntersections;
import io.garblekit.psi.TwoPhasePsi;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The measurements of Figures 5 to 8 of Rindal and Rosulek (2016), at their settings, as one benchmark for each row. */
final class PaperFigures {
    static final List<String> NAMES = List.of("rr16-figure-5", "rr16-figure-6", "rr16-figure-7", "rr16-figure-8");

    private static final Map<String, String> CIRCUITS =
            Map.of("AES", "aes128", "SHA-256", "sha256-compress", "CBC-MAC", "aes128-cbc-mac:16");
    private static final List<Integer> BATCHES = List.of(32, 128, 1024);
    private static final Duration WAN_ROUND_TRIP = Duration.ofMillis(75);

    private static final int THROUGHPUT_EXECUTIONS = 256;

    private record Size(int security, int bucket) {}

    private static final List<Size> SIZES = List.of(
            new Size(40, 2),
            new Size(40, 3),
            new Size(40, 4),
            new Size(40, 6),
            new Size(80, 5),
            new Size(80, 7),
            new Size(80, 9));

    /** The paper's bucket for each of the batches. */
    private record Level(int security, int leakSecurity, List<Integer> buckets) {}

    private static final Level COMPARED = new Level(40, 40, List.of(6, 5, 4));
    private static final List<Level> LEVELS = List.of(
            new Level(80, 80, List.of(12, 9, 7)),
            new Level(40, 40, List.of(6, 5, 5)),
            new Level(40, 20, List.of(3, 2, 2)));

    private final Testbed testbed;
    private final Settings base;
    private final int mostExecutions;
    private final Consumer<String> skipped;

    /** {@code skipped} hears of the rows that this JVM has no room for. */
    PaperFigures(Testbed testbed, Settings base, int mostExecutions, Consumer<String> skipped) {
        this.testbed = testbed;
        this.base = base.with("bound", "execution", "bench");
        this.mostExecutions = mostExecutions;
        this.skipped = skipped;
    }

    List<Benchmark> rows(String name) {
        List<Benchmark> rows = new ArrayList<>();
        switch (NAMES.indexOf(name)) {
            case 0 -> SIZES.forEach(size -> addPsi(rows, size));
            case 1 -> addComparison(rows);
            case 2 -> addLevels(rows);
            default -> SIZES.forEach(size -> addThroughput(rows, size));
        }
        return rows;
    }

    private void addPsi(List<Benchmark> rows, Size size) {
        for (TwoPhasePsi<?> psi : List.of(SetIntersections.asynchronous(), SetIntersections.synchronous())) {
            rows.add(new PsiBenchmark(base, psi, new PsiSizes(size.bucket(), size.security()), mostExecutions));
        }
    }

    private void addComparison(List<Benchmark> rows) {
        for (Duration roundTrip : List.of(Duration.ZERO, WAN_ROUND_TRIP)) {
            for (String circuit : List.of("AES", "SHA-256")) {
                for (int batch : BATCHES) {
                    for (String protocol : List.of("lindell-riva", "dualex")) {
                        // As in the paper, the PSI is the quicker one for the link.
                        Settings settings = settingsOf(protocol, circuit, COMPARED, batch)
                                .with("psi", roundTrip.isZero() ? "sync" : "async", "bench");
                        String name =
                                Terminal.format("%s, %s, N=%d, %s", linkName(roundTrip), circuit, batch, protocol);
                        addLatency(rows, name, settings, batch, roundTrip);
                    }
                }
            }
        }
    }

    private void addLevels(List<Benchmark> rows) {
        for (String circuit : List.of("AES", "SHA-256", "CBC-MAC")) {
            for (int batch : BATCHES) {
                for (Level level : LEVELS) {
                    String name = Terminal.format("%s, N=%d, kb=%d", circuit, batch, level.leakSecurity());
                    addLatency(rows, name, settingsOf("dualex", circuit, level, batch), batch, Duration.ZERO);
                }
            }
        }
    }

    private void addLatency(List<Benchmark> rows, String name, Settings settings, int batch, Duration roundTrip) {
        if (batch > mostExecutions) {
            return;
        }
        Job job = JobConfig.job(settings);
        List<Long> memory = job.plan(batch).memoryBytes();
        double needed = (double) memory.get(0) + memory.get(1);
        if (needed > Runtime.getRuntime().maxMemory() * 0.8) {
            skipped.accept(name + " is left out: both parties together need " + Terminal.bytes(needed));
            return;
        }
        PartyRun.Load work =
                PartyRun.Load.oneByOne(batch, roundTrip.isZero() ? batch : LatencyBenchmark.DISTANT_EXECUTIONS);
        rows.add(() -> {
            RunSummary summary = run(settings, work, roundTrip);
            return new Figures(name)
                    .add(", planned memory", "GB", memory.get(1) / 1e9)
                    .add(", offline", "ms per execution", summary.millis("offline") / batch)
                    .add(", online", "ms per execution", summary.millis("online") / work.count());
        });
    }

    /** The online phase depends on the bucket and not on κb, so the lowest κb keeps the preparation short. */
    private void addThroughput(List<Benchmark> rows, Size size) {
        int batch = Math.min(mostExecutions, THROUGHPUT_EXECUTIONS);
        Settings settings = settingsOf("dualex", "AES", size.security(), 10, size.bucket());
        PartyRun.Load work = PartyRun.Load.batch(batch);
        for (Duration roundTrip : List.of(Duration.ZERO, WAN_ROUND_TRIP)) {
            String name = Terminal.format("%s, ks=%d, B=%d", linkName(roundTrip), size.security(), size.bucket());
            rows.add(() -> {
                RunSummary summary = run(settings, work, roundTrip);
                double millis = summary.millis("online");
                double bytes = Collections.max(summary.bytes("online").values());
                return new Figures(name)
                        .add(", online", "ms per execution", millis / batch)
                        .add(", bandwidth", "Mbit/s each way", 8 * bytes / millis / 1e3);
            });
        }
    }

    private RunSummary run(Settings settings, PartyRun.Load work, Duration roundTrip) {
        return testbed.over(new Link(roundTrip, testbed.link().bytesPerSecond()))
                .run(settings, work)
                .summary();
    }

    private Settings settingsOf(String protocol, String circuit, Level level, int batch) {
        return settingsOf(
                protocol,
                circuit,
                level.security(),
                level.leakSecurity(),
                level.buckets().get(BATCHES.indexOf(batch)));
    }

    /** As in the papers, dual execution gives the output to both parties, and the other protocol to the evaluator. */
    private Settings settingsOf(String protocol, String circuit, int security, int leakSecurity, int bucket) {
        Settings settings = base.with("protocol", protocol, "bench")
                .with("circuit", requireNonNull(CIRCUITS.get(circuit)), "bench")
                .with("security", Integer.toString(security), "bench")
                .with("leak-security", Integer.toString(leakSecurity), "bench")
                .with("bucket", Integer.toString(bucket), "bench");
        Job job = JobConfig.job(settings);
        return protocol.equals("dualex")
                ? settings.with("outputs." + job.circuit().outputs().get(0).name(), "public", "bench")
                : settings;
    }

    private static String linkName(Duration roundTrip) {
        return roundTrip.isZero() ? "LAN" : "WAN";
    }
}
