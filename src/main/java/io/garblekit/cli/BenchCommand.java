package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.bench.Benchmark;
import io.garblekit.bench.Link;
import io.garblekit.bench.Medians;
import io.garblekit.bench.PartyProcesses;
import io.garblekit.bench.Suite;
import io.garblekit.bench.Testbed;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.primitive.Toolkit;
import io.garblekit.program.Terminal;
import io.garblekit.security.InvalidInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bench",
        description = "Measures garbling and the protocols on this machine, as medians after a warm-up.")
final class BenchCommand extends JobCommand {
    @Parameters(
            paramLabel = "NAME",
            description =
                    "floors, garbling, ot, correlated-ot, yao, lindell-riva, authenticated, shelat-shen, dualex, lego or three-party (all of them); or"
                            + " rr16-figure-5 to 8, nst17-table-3 or 4, mrz15-table-2, 3, 6 or 7, mrz15-online; setup, latency, scaling, store, credentials, soak, rows, join or scores.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--executions",
            paramLabel = "N",
            description = "The batch of each protocol run, or a figure's largest (1024).")
    private int executions = 1024;

    @Option(names = "--batches", paramLabel = "N", description = "How many batches a run has, on one connection (1).")
    private int batches = 1;

    @Option(names = "--runs", paramLabel = "N", description = "How many runs a median is of (5).")
    private int runs = 5;

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "How long each benchmark runs untimed; at least once (2).")
    private int warmUpSeconds = 2;

    @Option(names = "--requests", paramLabel = "N", description = "How many requests a soak has (200000).")
    private int requests = 200_000;

    @Option(names = "--clients", paramLabel = "N", description = "How many callers make them at once (32).")
    private int clients = 32;

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "How many rows the larger file has (1000000; 20000 for join, 100000 for scores).")
    private @Nullable Integer rows;

    @Option(
            names = "--processes",
            description = "Gives each party a JVM of its own: for the protocols, setup, latency and scaling.")
    private boolean separate;

    @Option(
            names = "--round-trip",
            paramLabel = "MS",
            description = "Delays a protocol's links, by half of it each way.")
    private int roundTripMillis;

    @Option(names = "--bandwidth", paramLabel = "MBIT/S", description = "Caps a protocol's links, in each direction.")
    private double megabits = Double.POSITIVE_INFINITY;

    @Option(names = "--json", description = "Prints one JSON object.")
    private boolean json;

    @Override
    public void run() {
        if (runs < 1
                || executions < 1
                || batches < 1
                || requests < 1
                || clients < 1
                || (rows != null && rows < 1)
                || (long) executions * batches > Integer.MAX_VALUE
                || !Suite.NAMES.containsAll(names)) {
            throw new InvalidInputException("bench takes any of " + String.join(", ", Suite.NAMES)
                    + ", and at least one run, batch, execution, request, client and row");
        }
        // The servers' comings and goings would bury the figures.
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.io.garblekit.service", "warn");
        Settings settings = jobOptions.settings(null).withDefault("transport", "plaintext");
        Job job = JobConfig.job(settings);
        Link link = linkFor(selection(job));
        Toolkit toolkit = Toolkit.create(JobConfig.options(settings).backend());
        terminal.err()
                .println(Terminal.format(
                        "%s, medians of %d, over %s %s TLS%s",
                        toolkit.kernel().name(),
                        runs,
                        link.describe(),
                        new NetworkConfig(settings).usesTls() || names.equals(List.of("rows")) ? "with" : "without",
                        !names.isEmpty()
                                        && List.of("credentials", "soak", "rows", "join", "scores")
                                                .containsAll(names)
                                ? ""
                                : Terminal.format(
                                        "; unless a line says otherwise, batches of %,d executions of %,d AND gates",
                                        executions, job.circuit().compiled().ands())));

        try (PartyProcesses processes = new PartyProcesses()) {
            Function<String, Settings> usual =
                    circuit -> jobOptions.settingsFor(List.of(), circuit).withDefault("transport", "plaintext");
            Suite.Sizes sizes = new Suite.Sizes(executions, batches, requests, clients, Optional.ofNullable(rows));
            report(
                    new Suite(
                            new Testbed(link, separate ? processes : null),
                            usual,
                            jobOptions.namesProtocol(),
                            sizes,
                            toolkit,
                            terminal),
                    selection(job));
        }
    }

    private Link linkFor(List<String> selected) {
        if (roundTripMillis < 0 || Double.isNaN(megabits) || megabits < 1) {
            throw new InvalidInputException("--round-trip cannot be negative, and --bandwidth is at least 1 Mbit/s");
        }
        Link link = new Link(Duration.ofMillis(roundTripMillis), megabits * 1e6 / Byte.SIZE);
        if (!link.equals(Link.LOOPBACK) && !Suite.OVER_A_LINK.containsAll(selected)) {
            throw new InvalidInputException(
                    "--round-trip and --bandwidth apply only to " + String.join(", ", Suite.OVER_A_LINK));
        }
        return link;
    }

    private void report(Suite suite, List<String> selected) {
        Map<String, Object> results = new LinkedHashMap<>();
        for (String name : selected) {
            for (Benchmark benchmark : suite.benchmarks(name)) {
                new Medians(terminal, Duration.ofSeconds(warmUpSeconds), runs)
                        .of(name, benchmark)
                        .forEach((figure, value) -> {
                            String key = Suite.ALL.contains(name) ? figure.name() : name + ", " + figure.name();
                            results.put(key, new TreeMap<>(Map.of("value", value, "unit", figure.unit())));
                            if (!json) {
                                terminal.out()
                                        .println(Terminal.format(
                                                "%-52s %10.3f %s", figure.name(), value, figure.unit()));
                            }
                        });
            }
        }
        if (json) {
            terminal.printJson(new TreeMap<>(Map.of(
                    "backend",
                    suite.toolkit().kernel().name(),
                    "link",
                    suite.testbed().link().describe(),
                    "results",
                    results)));
        }
    }

    private List<String> selection(Job job) {
        if (!names.isEmpty()) {
            return names;
        }
        return jobOptions.namesProtocol() ? List.of(job.protocol().name()) : Suite.ALL;
    }
}
