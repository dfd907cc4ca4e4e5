package io.garblekit.cli;

import io.garblekit.channel.PartyNames;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.config.TrialFolder;
import io.garblekit.io.FileErrors;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "keygen", description = "Makes one party's private key, NAME.key, and its certificate, NAME.crt.")
final class KeygenCommand extends Subcommand {
    private static final int MAX_DAYS = 36_500;

    @Parameters(arity = "0..1", paramLabel = "DIR", description = "The folder to write in (the current one).")
    private Path folder = Path.of("");

    @Option(names = "--party", required = true, paramLabel = "NAME", description = "The party's name.")
    private String party;

    @Option(names = "--days", paramLabel = "N", description = "How long the certificate is valid (730).")
    private int days = 730;

    @Override
    public void run() {
        InvalidInputException.unless(days >= 1 && days <= MAX_DAYS, "--days must be from 1 to " + MAX_DAYS);
        Path key = TrialFolder.keyOf(folder, PartyNames.require(party));
        Path certificate = TrialFolder.certificateOf(folder, party);
        FileErrors.OF_INPUT.run("create the folder", folder, () -> Files.createDirectories(folder.toAbsolutePath()));
        Credentials credentials = Credentials.generate(party, Duration.ofDays(days));
        credentials.write(key, certificate);
        terminal.out().println("key = " + key);
        terminal.out().println("certificate = " + certificate);
        terminal.out().println("fingerprint = " + credentials.fingerprint());
        terminal.err()
                .println(
                        "Keep the key here. Give the certificate to the peer, and compare the fingerprint another way.");
    }
}
