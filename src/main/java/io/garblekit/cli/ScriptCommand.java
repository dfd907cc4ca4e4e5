package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.Outputs;
import io.garblekit.Partnership;
import io.garblekit.PartyOptions;
import io.garblekit.channel.Network;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.config.ValueText;
import io.garblekit.program.AllParties;
import io.garblekit.program.RunSummary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "script",
        description = "Runs several jobs over one connection: with hidden state, and under lego from one stock.")
final class ScriptCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "JOB",
            description = "The job file whose protocol and parties make the connection.")
    private Path jobFile;

    @Parameters(
            index = "1",
            paramLabel = "SCRIPT",
            description = "Lines of: stock GATES INPUTS OUTPUTS; build JOB N; compute JOB NAME=VALUE...")
    private Path scriptFile;

    @Option(names = "--party", paramLabel = "NAME", description = "Which party this is (all, over loopback).")
    private @Nullable String party;

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "Its private key, PEM or PKCS #12 (its certificate's name, ending in .key).")
    private @Nullable Path keyFile;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Overrides a key in every job file. Repeatable.")
    private List<String> overrides = new ArrayList<>();

    @Override
    public void run() {
        Settings settings = settingsOf(jobFile);
        Job job = JobConfig.job(settings);
        PartyOptions options = JobConfig.options(settings);
        NetworkConfig config = new NetworkConfig(settings);
        Script script = new Script(scriptFile, job, party, this::settingsOf, terminal);
        BiFunction<String, Network, RunSummary.Result> play = (name, network) -> {
            try (Partnership link = Partnership.open(job.protocol(), job.parties(), name, network, options)) {
                script.run(link, outputs -> print(name, outputs));
                return RunSummary.Result.withoutOutputs(name, link.report());
            }
        };
        if (party == null) {
            new RunSummary(AllParties.run(
                            config.startOnLoopback(job.parties()),
                            (role, network) -> play.apply(job.parties().get(role), network)))
                    .printTable(terminal.err());
        } else {
            try (Network network = config.start(party, keyFile)) {
                new RunSummary(List.of(play.apply(party, network))).printTable(terminal.err());
            }
        }
    }

    private Settings settingsOf(Path file) {
        return Settings.read(file).withOverrides(overrides);
    }

    private void print(String name, Outputs outputs) {
        outputs.ports()
                .forEach(port -> terminal.out()
                        .println((party == null ? name + ": " : "") + port.name() + " = "
                                + ValueText.format(port, outputs.bits(port.name()))));
    }
}
