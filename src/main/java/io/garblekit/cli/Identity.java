package io.garblekit.cli;

import io.garblekit.channel.Network;
import io.garblekit.config.NetworkConfig;
import io.garblekit.program.Terminal;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which party a process is. */
final class Identity {
    @Option(names = "--party", required = true, paramLabel = "NAME", description = "Which party this is.")
    private String party;

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "Its private key, PEM or PKCS #12 (its certificate's name, ending in .key).")
    private @Nullable Path keyFile;

    String party() {
        return party;
    }

    Network start(NetworkConfig network) {
        return start(network, List.of());
    }

    Network start(NetworkConfig network, List<NetworkConfig> further) {
        return network.start(party, keyFile, further);
    }

    /** Starts the network, and tells a person at the terminal why nothing seems to happen. */
    Network startWaiting(NetworkConfig network, Terminal terminal) {
        Network started = start(network);
        if (terminal.errIsTerminal()) {
            terminal.err().println(party + " is waiting to connect" + (network.usesTls() ? "" : ", without TLS"));
        }
        return started;
    }
}
