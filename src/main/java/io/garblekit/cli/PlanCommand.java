package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Protocols;
import io.garblekit.config.CircuitConfig;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.QueryConfig;
import io.garblekit.config.Settings;
import io.garblekit.program.Terminal;
import io.garblekit.protocol.Plan;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import io.garblekit.sql.Query;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plan",
        description = "Shows a job's parameters, bound, traffic, rounds, memory and storage. No network.")
final class PlanCommand extends JobCommand {
    @Parameters(arity = "0..1", paramLabel = "JOB", description = "A job file.")
    private @Nullable Path jobFile;

    @Option(names = "--executions", paramLabel = "N", description = "How many executions are prepared together (1).")
    private int executions = 1;

    @Option(names = "--json", description = "Prints one JSON object.")
    private boolean json;

    @Mixin
    private final TableFlags tableFlags = new TableFlags();

    @Override
    public void run() {
        Settings settings = jobOptions.settings(jobFile);
        if (CircuitConfig.namesQuery(settings)) {
            QueryConfig config = QueryConfig.of(settings);
            Query query = config.query();
            Job job = query.job(tableFlags.forSizes(query, query.parties(), terminal));
            // Only authenticated runs a large query without building its routing wire by wire.
            show(job, config.settings(), query.whatIsLearned(), List.of(Protocols.authenticated()));
        } else {
            tableFlags.requireNone();
            show(JobConfig.job(settings), settings, List.of(), Protocols.all());
        }
    }

    private void show(Job job, Settings settings, List<String> learned, List<ProtocolDescriptor> alternatives) {
        JobConfig.options(settings);
        new NetworkConfig(settings);
        Plan plan = job.plan(executions);
        List<String> notes = Stream.of(
                        learned.stream(),
                        plan.notes().stream(),
                        CheaperProtocol.noteFor(job, plan, executions, alternatives).stream())
                .flatMap(each -> each)
                .toList();
        if (json) {
            terminal.printJson(toJson(job, plan, notes));
        } else {
            print(job, plan);
            notes.forEach(note -> terminal.out().println(wrapped(note)));
        }
    }

    private void print(Job job, Plan plan) {
        row("protocol", job.protocol().name());
        row("executions", executions);
        row("AND gates", job.circuit().compiled().ands());
        OptionalInt security = job.protocol().statisticalSecurity();
        row(
                "secure against",
                security.isPresent()
                        ? "a malicious party, with statistical security " + security.getAsInt()
                        : "a semi-honest party only");
        plan.parameters().forEach(this::row);
        plan.risks().forEach((name, log2) -> row("bound " + name.replace('-', ' '), Terminal.format("2^%.2f", log2)));
        plan.phases().forEach((name, cost) -> {
            double each = cost.bytesSent().stream().mapToLong(Long::longValue).sum() / (double) executions;
            row(
                    name,
                    cost.rounds() + " rounds, " + Terminal.bytes(each) + " per execution; sent by "
                            + inWords(job, cost.bytesSent()));
        });
        row("memory", inWords(job, plan.memoryBytes()) + ", besides the JVM");
        row("storage", inWords(job, plan.storageBytes()));
    }

    private Map<String, Object> toJson(Job job, Plan plan, List<String> notes) {
        Map<String, Object> phases = new LinkedHashMap<>();
        plan.phases()
                .forEach((name, cost) -> phases.put(
                        name, new TreeMap<>(Map.of("rounds", cost.rounds(), "bytes", byParty(job, cost.bytesSent())))));
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("protocol", job.protocol().name());
        object.put("executions", executions);
        object.put("ands", job.circuit().compiled().ands());
        job.protocol().statisticalSecurity().ifPresent(bits -> object.put("security", bits));
        object.put("parameters", plan.parameters());
        object.put("log2-bound", plan.risks());
        object.put("notes", notes);
        object.put("phases", phases);
        object.put("memory", byParty(job, plan.memoryBytes()));
        object.put("storage", byParty(job, plan.storageBytes()));
        return object;
    }

    private static String wrapped(String paragraph) {
        return paragraph.replaceAll("(.{1,100})(?: |$)", System.lineSeparator() + "$1");
    }

    private void row(String name, Object value) {
        terminal.out().println(Terminal.format("%-24s %s", name, value));
    }

    private static String inWords(Job job, List<Long> bytes) {
        return byParty(job, bytes).entrySet().stream()
                .map(party ->
                        party.getKey() + " " + Terminal.bytes(party.getValue().doubleValue()))
                .collect(Collectors.joining(", "));
    }

    private static Map<String, Long> byParty(Job job, List<Long> byRole) {
        Map<String, Long> values = new LinkedHashMap<>();
        job.parties().forEach(party -> values.put(party, byRole.get(values.size())));
        return values;
    }
}
