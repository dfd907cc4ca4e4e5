package io.garblekit.cli;

import io.garblekit.config.Settings;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that override a job's keys. */
final class JobOptions {
    @Option(
            names = "--protocol",
            paramLabel = "P",
            description = "lindell-riva (the default), shelat-shen, dualex, lego, three-party or yao.")
    private @Nullable String protocol;

    @Option(
            names = "--circuit",
            paramLabel = "C",
            description = "A built-in circuit (aes128 by default), or a circuit file.")
    private @Nullable String circuit;

    @Option(
            names = "--bit-order",
            paramLabel = "lsb|msb",
            description = "Which bit of a file's value is its first wire.")
    private @Nullable String bitOrder;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Overrides a job file's key. Repeatable.")
    private List<String> overrides = new ArrayList<>();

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

    /** Without a job file. */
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
        return override(settings, overrides);
    }

    static Settings override(Settings base, List<String> overrides) {
        Settings settings = base;
        for (String override : overrides) {
            String[] parts = override.split("=", 2);
            if (parts.length < 2) {
                throw new InvalidInputException("--set takes KEY=VALUE, such as --set timeout=30s");
            }
            settings = settings.with(parts[0], parts[1], "--set");
        }
        return settings;
    }
}
