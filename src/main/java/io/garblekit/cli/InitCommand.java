package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.config.CircuitConfig;
import io.garblekit.config.JobConfig;
import io.garblekit.config.QueryConfig;
import io.garblekit.config.Settings;
import io.garblekit.config.TrialFolder;
import io.garblekit.sql.Query;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Writes a job file, and each party's key and certificate, for a trial.")
final class InitCommand extends JobCommand {
    @Parameters(paramLabel = "DIR", description = "The folder to write in.")
    private Path folder;

    @Option(names = "--port", paramLabel = "BASE", description = "Party i listens on BASE+i (7400).")
    private int basePort = 7400;

    @Option(
            names = "--parties",
            split = ",",
            paramLabel = "NAME",
            description = "The parties' names (alice,bob and, for three, carol).")
    private List<String> parties = new ArrayList<>();

    @Override
    public void run() {
        Path jobFile = TrialFolder.write(folder, jobOptions.settingsFor(parties), basePort);
        Settings settings = Settings.read(jobFile);
        Function<String, Stream<String>> flags = CircuitConfig.namesQuery(settings)
                ? tablesOf(QueryConfig.of(settings).query())
                : inputsOf(JobConfig.job(settings));
        terminal.out().println(jobFile);
        terminal.err().println("Start each party in a terminal of its own:");
        for (String party : settings.parties()) {
            terminal.err()
                    .println("  ./garblekit run " + jobFile + " --party " + party
                            + flags.apply(party).collect(Collectors.joining()));
        }
    }

    private static Function<String, Stream<String>> inputsOf(Job job) {
        return party -> job.inputsOf(party).stream().map(input -> " --input " + input.name() + "=...");
    }

    private static Function<String, Stream<String>> tablesOf(Query query) {
        return party -> query.tables().stream()
                .filter(table -> table.owner().equals(party))
                .map(table -> " --table " + table.name() + "=...");
    }
}
