package io.garblekit.config;

import io.garblekit.Job;
import io.garblekit.channel.Durations;
import io.garblekit.channel.Network;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.channel.tls.PemFiles;
import io.garblekit.circuit.library.Catalogue;
import io.garblekit.io.FileErrors;
import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes a job file, and every party's key and certificate, for a trial on one machine. */
public final class TrialFolder {
    private static final Duration VALIDITY = Duration.ofDays(365);

    private TrialFolder() {}

    /** Party i listens on {@code basePort + i}. It never overwrites. Returns the job file. */
    public static Path write(Path folder, Settings given, int basePort) {
        Settings settings = complete(
                CircuitConfig.namesQuery(given) ? QueryConfig.of(given).settings() : withJobsDefaults(given), basePort);
        JobConfig.options(settings);
        new NetworkConfig(settings);

        Path jobFile = folder.resolve("job.toml");
        List<Path> files = new ArrayList<>(List.of(jobFile));
        settings.parties().forEach(party -> files.addAll(List.of(keyOf(folder, party), certificateOf(folder, party))));
        PemFiles.requireAbsent(files);
        return FileErrors.OF_INPUT.get("write the trial in", folder, () -> {
            Files.createDirectories(folder);
            String text = render(settings, folder);
            for (String party : settings.parties()) {
                Credentials.generate(party, VALIDITY).write(keyOf(folder, party), certificateOf(folder, party));
            }
            return Files.writeString(jobFile, text, StandardOpenOption.CREATE_NEW);
        });
    }

    public static Path keyOf(Path folder, String party) {
        return folder.resolve(party + ".key");
    }

    public static Path certificateOf(Path folder, String party) {
        return folder.resolve(party + ".crt");
    }

    private static Settings withJobsDefaults(Settings given) {
        Job job = JobConfig.job(given);
        return AccessConfig.withDefaults(given, job.circuit())
                .withDefault("protocol", job.protocol().name());
    }

    /** Spells out the defaults, so that the file shows what can be changed. */
    private static Settings complete(Settings given, int basePort) {
        Settings settings =
                given.withDefault("transport", "tls").withDefault("timeout", Durations.format(Network.DEFAULT_TIMEOUT));
        int port = basePort;
        for (String party : given.parties()) {
            InvalidInputException.unless(
                    port >= 1 && port <= 65535, "--port must leave every party a port from 1 to 65535");
            settings = settings.withDefault("parties." + party + ".address", "127.0.0.1:" + port++)
                    .withDefault("parties." + party + ".certificate", party + ".crt");
        }
        return settings;
    }

    private static String render(Settings settings, Path folder) throws IOException {
        StringBuilder text = new StringBuilder("# The same file for all parties. It holds no secret.\n");
        for (Setting setting :
                Keys.topLevel().flatMap(key -> settings.get(key).stream()).toList()) {
            boolean isFile = setting.key().equals("circuit") && !Catalogue.has(setting.value());
            if (isFile) {
                text.append(JobFile.line(
                        "circuit",
                        folder.toRealPath()
                                .relativize(setting.asPath().toRealPath())
                                .toString()));
            } else {
                text.append(JobFile.line(setting.key(), setting.value()));
            }
        }
        Stream<String> parties = settings.parties().stream().map(party -> "parties." + party);
        Stream.concat(Stream.of("values", "inputs", "outputs", "tables"), parties)
                .filter(section -> !settings.section(section).isEmpty())
                .forEach(section -> {
                    text.append("\n[").append(section).append("]\n");
                    settings.section(section)
                            .forEach((name, setting) -> text.append(JobFile.line(name, setting.value())));
                });
        return text.toString();
    }
}
