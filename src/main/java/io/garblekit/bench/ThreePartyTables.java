package io.garblekit.bench;

import static java.util.Objects.requireNonNull;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Party;
import io.garblekit.Report;
import io.garblekit.Values;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.program.AllParties;
import io.garblekit.protocol.threeparty.ThreeParty;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;

/**
 * The measurements of Mohassel, Rosulek and Zhang (2015), as one benchmark for each row: one execution at a time, on one thread
 * for each party, with the output to all three. Here sending overlaps computing, so both are given as processor time.
 */
final class ThreePartyTables {
    static final List<String> NAMES =
            List.of("mrz15-table-2", "mrz15-table-3", "mrz15-table-6", "mrz15-table-7", "mrz15-online");

    /** The hashes take one block each, as in the paper. The evaluator gives the last input. */
    private record Row(String title, String circuit, String evaluatorsInput) {}

    private static final List<Row> ROWS = List.of(
            new Row("AES-128", "aes128-split", "block"),
            new Row("MD5", "md5:55", "message"),
            new Row("SHA-1", "sha1:55", "message"),
            new Row("SHA-256", "sha256:55", "message"));

    /** One party's, for each execution. The network's is that of all three parties' socket threads. */
    private record Effort(double millis, double ownMillis, double networkMillis, double kilobytes, Outputs outputs) {}

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int MOST_EXECUTIONS = 256;

    private ThreePartyTables() {}

    static List<Benchmark> rows(String name, Settings base, int mostExecutions) {
        int table = NAMES.indexOf(name);
        int executions = Math.min(mostExecutions, MOST_EXECUTIONS);
        Settings settings = base.with("protocol", ThreeParty.NAME, "bench").with("threads", "1", "bench");
        if (table == NAMES.size() - 1) {
            return List.of(online(settingsOf(settings.with("precompute", "true", "bench"), ROWS.get(0)), executions));
        }
        Settings hashing = settings.with("hashing", Boolean.toString(table < 2), "bench");
        return ROWS.stream()
                .map(row -> {
                    Settings own = settingsOf(hashing, row);
                    own = own.with(
                            "outputs."
                                    + JobConfig.job(own)
                                            .circuit()
                                            .outputs()
                                            .get(0)
                                            .name(),
                            "public",
                            "bench");
                    return table % 2 == 0 ? times(row, own, executions) : traffic(row, own);
                })
                .toList();
    }

    private static Settings settingsOf(Settings base, Row row) {
        return base.with("circuit", row.circuit, "bench")
                .with("inputs." + row.evaluatorsInput, base.parties().get(2), "bench");
    }

    private static Benchmark times(Row row, Settings settings, int executions) {
        return () -> {
            List<Effort> efforts = run(settings, executions);
            Effort evaluator = efforts.get(2);
            double garbler = (efforts.get(0).ownMillis() + efforts.get(1).ownMillis()) / 2;
            return new Figures(row.title)
                    .add(", end to end", "ms", evaluator.millis())
                    .add(", network", "ms", evaluator.networkMillis())
                    .add(", P3 computation", "ms", evaluator.ownMillis())
                    .add(", P1/P2 computation", "ms", garbler);
        };
    }

    private static Benchmark traffic(Row row, Settings settings) {
        return () -> {
            List<Effort> efforts = run(settings, 1);
            return new Figures(row.title)
                    .add(", P3 sends", "kB", efforts.get(2).kilobytes())
                    .add(
                            ", P1/P2 sends",
                            "kB",
                            Math.max(efforts.get(0).kilobytes(), efforts.get(1).kilobytes()));
        };
    }

    private static Benchmark online(Settings settings, int executions) {
        return () -> {
            List<Effort> efforts = run(settings, executions);
            return new Figures("")
                    .add("AES-128, precomputed, online", "ms", efforts.get(2).millis())
                    .add(
                            "AES-128, precomputed, P1/P2 sends",
                            "kB",
                            efforts.get(0).kilobytes());
        };
    }

    private static List<Effort> run(Settings settings, int executions) {
        Job job = JobConfig.job(settings);
        RandomInputs trial = RandomInputs.random(job.circuit());
        List<Values> inputs = trial.inputs().dealTo(job);
        List<Effort> efforts =
                AllParties.run(new NetworkConfig(settings).startOnLoopback(job.parties()), (role, network) -> {
                    try (Party party = job.join(job.parties().get(role), network, JobConfig.options(settings))) {
                        if (job.plan(1).phases().containsKey("offline")) {
                            party.preprocess(executions, inputs.get(role));
                        }
                        return measure(party, inputs.get(role), executions);
                    }
                });
        trial.requireCorrect(efforts.stream().map(Effort::outputs).toList());
        return efforts;
    }

    private static Effort measure(Party party, Values inputs, int executions) {
        long[] sockets = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("garblekit-io"))
                .mapToLong(Thread::getId)
                .toArray();
        long network = processorTime(sockets);
        long own = THREADS.getCurrentThreadCpuTime();
        Outputs last = party.compute(inputs);
        for (int done = 1; done < executions; done++) {
            last = party.compute(inputs);
        }
        Report.Phase online = requireNonNull(party.report().phases().get("online"));
        return new Effort(
                online.time().toNanos() / 1e6 / executions,
                (THREADS.getCurrentThreadCpuTime() - own) / 1e6 / executions,
                (processorTime(sockets) - network) / 1e6 / executions,
                online.bytesSent() / 1e3 / executions,
                last);
    }

    private static long processorTime(long[] threads) {
        return Arrays.stream(threads).map(THREADS::getThreadCpuTime).sum();
    }
}
