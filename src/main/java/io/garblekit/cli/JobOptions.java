package io.garblekit.cli;

import io.garblekit.Protocols;
import io.garblekit.config.Settings;
import io.garblekit.protocol.Protocol;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that override a job's keys. */
final class JobOptions {
    @Option(
            names = "--protocol",
            paramLabel = "P",
            completionCandidates = ProtocolNames.class,
            description = "One of ${COMPLETION-CANDIDATES}; the first is the default.")
    private @Nullable String protocol;

    @Option(
            names = "--circuit",
            paramLabel = "C",
            description = "A built-in circuit (aes128 by default), a circuit file, or a .sql file.")
    private @Nullable String circuit;

    @Option(
            names = "--bit-order",
            paramLabel = "lsb|msb",
            description = "Which bit of a file's value is its first wire.")
    private @Nullable String bitOrder;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Overrides a job file's key. Repeatable.")
    private List<String> overrides = new ArrayList<>();

    static final class ProtocolNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Protocols.all().stream().map(Protocol::name).iterator();
        }
    }

    boolean namesProtocol() {
        return protocol != null;
    }

    Settings settings(@Nullable Path jobFile) {
        if (jobFile == null) {
            return settingsFor(List.of());
        }
        ValueOptions.requireNoStrayValue(jobFile.toString());
        return applyTo(Settings.read(jobFile));
    }

    Settings settingsFor(List<String> parties) {
        return settingsFor(parties, "aes128");
    }

    Settings settingsFor(List<String> parties, String usualCircuit) {
        return applyTo(Settings.forParties(parties)).withDefault("circuit", usualCircuit);
    }

    private Settings applyTo(Settings base) {
        Settings settings = protocol == null ? base : base.with("protocol", protocol, "--protocol");
        settings = circuit == null ? settings : settings.with("circuit", circuit, "--circuit");
        settings = bitOrder == null ? settings : settings.with("bit-order", bitOrder, "--bit-order");
        return settings.withOverrides(overrides);
    }
}
