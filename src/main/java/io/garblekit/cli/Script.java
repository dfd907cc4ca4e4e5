package io.garblekit.cli;

import static java.util.Objects.requireNonNull;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Partnership;
import io.garblekit.Values;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.config.StateNames;
import io.garblekit.io.TextFiles;
import io.garblekit.program.GivenInputs;
import io.garblekit.program.Terminal;
import io.garblekit.protocol.Stock;
import io.garblekit.security.InvalidInputException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Steps that share one connection. The whole file is read and checked before anything is sent. */
final class Script {
    private static final int MAX_BYTES = 1 << 22;
    private static final String USAGE =
            "a line is `stock GATES INPUTS OUTPUTS`, `build JOB N` or `compute JOB NAME=VALUE...`";

    /** Returns the outputs, if it has any. */
    private interface Step {
        Optional<Outputs> run(Partnership link, HiddenStates hidden);
    }

    private record JobFile(Job job, StateNames states) {}

    private final Path file;
    private final Job connection;
    private final @Nullable String party;
    private final Function<Path, Settings> jobs;
    private final Terminal terminal;
    private final Map<Path, JobFile> jobFiles = new HashMap<>();
    private final List<Step> steps = new ArrayList<>();

    /** Without a party, the lines give the inputs of all. */
    Script(Path file, Job connection, @Nullable String party, Function<Path, Settings> jobs, Terminal terminal) {
        this.file = file;
        this.connection = connection;
        this.party = party;
        this.jobs = jobs;
        this.terminal = terminal;
        List<String> lines =
                TextFiles.read(file, "the script", MAX_BYTES).lines().toList();
        for (int line = 0; line < lines.size(); line++) {
            String text = lines.get(line)
                    .replaceAll("\\h", " ")
                    .replaceFirst("(^|\\s)#.*", "")
                    .strip();
            try {
                if (!text.isEmpty()) {
                    steps.add(parse(List.of(text.split("\\s+", -1))));
                }
            } catch (InvalidInputException | InvalidPathException e) {
                throw new InvalidInputException(file + ", line " + (line + 1) + ": " + e.getMessage(), e);
            }
        }
        if (steps.isEmpty()) {
            throw new InvalidInputException(file + " has no steps; " + USAGE);
        }
    }

    /** Hands on each execution's outputs as it ends. */
    void run(Partnership link, Consumer<Outputs> results) {
        HiddenStates hidden = new HiddenStates();
        steps.forEach(step -> step.run(link, hidden).ifPresent(results));
    }

    private Step parse(List<String> words) {
        if (words.get(0).equals("stock") && words.size() == 4) {
            Stock amount = new Stock(number(words.get(1)), number(words.get(2)), number(words.get(3)));
            return (link, hidden) -> {
                link.addStock(amount);
                return Optional.empty();
            };
        }
        if (words.get(0).equals("build") && words.size() == 3) {
            Job job = jobFile(words.get(1)).job();
            int count = number(words.get(2));
            return (link, hidden) -> {
                link.party(job).preprocess(count);
                return Optional.empty();
            };
        }
        if (words.get(0).equals("compute") && words.size() >= 2) {
            return compute(jobFile(words.get(1)), words.subList(2, words.size()));
        }
        throw new InvalidInputException(USAGE);
    }

    private Step compute(JobFile named, List<String> assignments) {
        Job job = named.job();
        GivenInputs given = ValueOptions.read(assignments, job.circuit(), terminal);
        Map<String, Values> values = new HashMap<>();
        if (party == null) {
            given.dealTo(job).forEach(own -> values.put(job.parties().get(values.size()), own));
        } else {
            values.put(party, given.all(party));
        }
        values.forEach((name, own) -> own.toWires(job.inputsOf(name), name));
        return (link, hidden) ->
                Optional.of(hidden.compute(link.party(job), named.states(), requireNonNull(values.get(link.name()))));
    }

    private JobFile jobFile(String name) {
        ValueOptions.requireNoStrayValue(name);
        return jobFiles.computeIfAbsent(file.resolveSibling(name), path -> {
            Settings settings = jobs.apply(path);
            Job job = JobConfig.job(settings);
            job.compiled().definition().requireRunsOver(connection.protocol(), connection.parties());
            return new JobFile(job, StateNames.of(settings));
        });
    }

    private static int number(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw new InvalidInputException("expected a whole number below a billion; " + USAGE);
        }
        return Integer.parseInt(text);
    }
}
