package io.garblekit.cli;

import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.config.NetworkConfig;
import io.garblekit.protocol.Progress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Runs one party of a job. The parties may start in any order.")
final class RunCommand extends ExecutingCommand {
    @Parameters(paramLabel = "JOB", description = "The job file.")
    private Path jobFile;

    @Option(names = "--party", required = true, paramLabel = "NAME", description = "Which party this is.")
    private String party;

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "Its private key (its certificate's name, ending in .key).")
    private @Nullable Path keyFile;

    RunCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    Path jobFile() {
        return jobFile;
    }

    @Override
    List<Executions.Result> execute(Executions work, NetworkConfig network, GivenInputs inputs, Progress progress) {
        Values own = inputs.all(party);
        // Whatever is wrong on this side should show before the wait for the peer.
        own.toWires(work.job().inputsOf(party), party);
        work.job().plan(work.count());
        try (Network started = network.start(party, keyFile)) {
            if (terminal.errIsTerminal()) {
                terminal.err().println(party + " is waiting to connect" + (network.usesTls() ? "" : ", without TLS"));
            }
            return List.of(work.runAs(party, started, own, progress));
        }
    }
}
