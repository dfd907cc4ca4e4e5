package io.garblekit.bench;

import io.garblekit.Job;
import io.garblekit.Protocols;
import io.garblekit.config.JobConfig;
import io.garblekit.config.OtConfig;
import io.garblekit.config.Settings;
import io.garblekit.ot.SoftSpoken;
import io.garblekit.primitive.Toolkit;
import io.garblekit.program.Terminal;
import io.garblekit.protocol.Protocol;
import io.garblekit.service.credentials.CredentialJob;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** All benchmarks, by their names. {@code usual} gives the user's settings, and a protocol that the user names is measured alone. */
public record Suite(
        Testbed testbed,
        Function<String, Settings> usual,
        boolean namesProtocol,
        Sizes sizes,
        Toolkit toolkit,
        Terminal terminal) {
    private static final List<String> PROTOCOLS =
            Protocols.all().stream().map(Protocol::name).toList();

    public static final List<String> ALL = Stream.concat(
                    Stream.of("floors", "garbling", "ot", "correlated-ot"), PROTOCOLS.stream())
            .toList();

    /** Those that can run over a link of the user's choice. */
    public static final List<String> OVER_A_LINK = Stream.concat(
                    PROTOCOLS.stream(), Stream.of("setup", "latency", "scaling"))
            .toList();

    private static final List<String> ON_REQUEST =
            List.of("setup", "latency", "scaling", "store", "credentials", "soak", "rows", "join", "scores");

    public static final List<String> NAMES = Stream.of(
                    ALL, ON_REQUEST, PaperFigures.NAMES, LegoTables.NAMES, ThreePartyTables.NAMES)
            .flatMap(List::stream)
            .toList();

    /** How much work the benchmarks do, as the flags of the same names say. */
    public record Sizes(int executions, int batches, int requests, int clients, Optional<Integer> rows) {}

    /** Returns the benchmarks that one of the {@link #NAMES} stands for. */
    public List<Benchmark> benchmarks(String name) {
        Settings settings = usual.apply("aes128");
        Job job = JobConfig.job(settings);
        if (name.equals("store")) {
            return forEach(StoreBenchmark.PROTOCOLS, job, own -> new StoreBenchmark(own, sizes.executions()));
        }
        if (name.equals("setup")) {
            return forEach(List.of("yao"), job, own -> new SetUpBenchmark(testbed, own));
        }
        if (name.equals("scaling")) {
            String protocol = job.protocol().name();
            // shelat-shen has no batches, and one execution of its circuit takes seconds.
            return ScalingBenchmark.rows(
                    testbed, settingsOf(protocol), protocol.equals("shelat-shen") ? 1 : sizes.executions());
        }
        if (name.equals("latency")) {
            return forEach(
                    LatencyBenchmark.PROTOCOLS, job, own -> new LatencyBenchmark(testbed, own, sizes.executions()));
        }
        if (name.equals("ot")) {
            return OtConfig.chosenOrUsable(settings).entrySet().stream()
                    .<Benchmark>map(provider -> new OtBenchmark(provider.getKey(), provider.getValue(), toolkit))
                    .toList();
        }
        if (LegoTables.NAMES.contains(name)) {
            return LegoTables.rows(name, testbed, settings, sizes.executions());
        }
        if (ThreePartyTables.NAMES.contains(name)) {
            return ThreePartyTables.rows(name, settings, sizes.executions());
        }
        if (PaperFigures.NAMES.contains(name)) {
            return new PaperFigures(testbed, settings, sizes.executions(), terminal.err()::println).rows(name);
        }
        return List.of(
                switch (name) {
                    case "floors" -> () -> Floors.measure(toolkit, settings).figures();
                    case "garbling" ->
                        new GarblingBenchmark(toolkit, job.circuit().compiled());
                    case "correlated-ot" -> new CorrelatedOtBenchmark(softSpokenOf(job), toolkit);
                    case "credentials" -> new LoneClientBenchmark(settingsOf("three-party", CredentialJob.CIRCUIT));
                    case "soak" ->
                        new SoakBenchmark(
                                settingsOf("three-party", CredentialJob.CIRCUIT), sizes.requests(), sizes.clients());
                    case "rows" -> new RowsBenchmark(sizes.rows().orElse(1_000_000));
                    case "join" ->
                        new QueryBenchmark(QueryWorkload.join(sizes.rows().orElse(20_000)));
                    case "scores" ->
                        new QueryBenchmark(QueryWorkload.scores(sizes.rows().orElse(100_000)));
                    default ->
                        new ProtocolBenchmark(testbed, settingsOf(name), toolkit, sizes.executions(), sizes.batches());
                });
    }

    /** Returns a benchmark for each of these protocols, or only for the one that the user names. */
    private List<Benchmark> forEach(List<String> protocols, Job job, Function<Settings, Benchmark> benchmark) {
        return (namesProtocol ? List.of(job.protocol().name()) : protocols)
                .stream().map(this::settingsOf).map(benchmark).toList();
    }

    /** Only authenticated has a k to set. */
    private static SoftSpoken softSpokenOf(Job job) {
        String k = job.protocol().parameters().get("k");
        return k == null ? SoftSpoken.DEFAULT : new SoftSpoken(Integer.parseInt(k));
    }

    private Settings settingsOf(String protocol) {
        return settingsOf(
                protocol,
                switch (protocol) {
                    case "shelat-shen" -> ProtocolBenchmark.STREAMED_CIRCUIT;
                    case "three-party" -> "aes128-split";
                    default -> "aes128";
                });
    }

    private Settings settingsOf(String protocol, String usualCircuit) {
        return usual.apply(usualCircuit).with("protocol", protocol, "bench");
    }
}
