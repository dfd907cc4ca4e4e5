package io.garblekit.cli;

import io.garblekit.config.NetworkConfig;
import io.garblekit.protocol.Progress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "local", description = "Runs all parties on this machine, over loopback connections.")
final class LocalCommand extends ExecutingCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "A job file; its addresses and certificates are not used.")
    private @Nullable Path jobFile;

    LocalCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    @Nullable
    Path jobFile() {
        return jobFile;
    }

    @Override
    List<Executions.Result> execute(Executions work, NetworkConfig network, GivenInputs inputs, Progress progress) {
        return work.runAll(network::startOnLoopback, inputs, progress);
    }
}
