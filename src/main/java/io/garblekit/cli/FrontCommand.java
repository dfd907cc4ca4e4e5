package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.channel.Network;
import io.garblekit.concurrent.Resources;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.security.InvalidInputException;
import io.garblekit.service.PoolSizes;
import io.garblekit.service.credentials.Callers;
import io.garblekit.service.credentials.CredentialJob;
import io.garblekit.service.credentials.Front;
import io.garblekit.service.credentials.KeyCheck;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "front", description = "Offers login servers the HTTP API, until SIGTERM.")
final class FrontCommand extends LongLivedCommand {

    @Option(
            names = "--callers",
            required = true,
            paramLabel = "FILE",
            description = "As `credentials token` writes it.")
    private Path callersFile;

    @Option(names = "--key-check", required = true, paramLabel = "FILE", description = "The key's check value.")
    private Path keyCheckFile;

    @Option(names = "--first-start", description = "If that file is not there, the present shares define the key.")
    private boolean firstStart;

    @Option(
            names = "--listen",
            paramLabel = "[HOST:]PORT",
            description = "On loopback unless a host is given (${DEFAULT-VALUE}).")
    private String listen = Integer.toString(Front.USUAL_PORT);

    @Option(
            names = "--https",
            arity = "2",
            paramLabel = "CERTIFICATE KEY",
            hideParamSyntax = true,
            description = "Two PEM files, or one PKCS #12 file twice.")
    private List<Path> https = new ArrayList<>();

    @Option(
            names = "--plain-http",
            description = "Allows HTTP beyond loopback, on a link that something else protects.")
    private boolean plainHttp;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "The requests that a caller gets in a second (${DEFAULT-VALUE}).")
    private int rate = Front.USUAL_RATE;

    @Mixin
    private final PoolFlags poolFlags = new PoolFlags(Front.USUAL_SIZES);

    @Override
    void work(Resources resources, CompletableFuture<Void> stop) {
        Settings settings = jobOptions.settings(jobFile);
        Job job = CredentialJob.require(JobConfig.job(settings));
        if (!identity.party().equals(CredentialJob.frontOf(job))) {
            throw new InvalidInputException("the front of this job is " + CredentialJob.frontOf(job));
        }
        if (!firstStart && Files.notExists(keyCheckFile)) {
            throw new InvalidInputException("there is no key check at " + keyCheckFile
                    + "; restore it or, if no credential is stored under these shares yet, add --first-start");
        }
        KeyCheck keyCheck = firstStart ? KeyCheck.readOrLearn(keyCheckFile) : KeyCheck.read(keyCheckFile);
        Callers callers = Callers.read(callersFile);
        InetSocketAddress address = NetworkConfig.addressOf("--listen", listen);
        PoolSizes sizes = poolFlags.sizes();
        PartyOptions options = openStore(settings, resources);
        NetworkConfig config = new NetworkConfig(settings);
        Network network = resources.add(identity.start(config));
        Front.Builder builder =
                Front.builder(job, network, options).listen(address).rate(rate).sizes(sizes);
        if (!https.isEmpty()) {
            builder.tls(config.credentialsIn(https.get(1), https.get(0), identity.party()));
        } else if (plainHttp) {
            builder.plaintext();
        }
        Front front = resources.add(builder.start(keyCheck, callers));
        monitor(resources, options, List.of(job), front::isReady, front.meters());
        terminal.err()
                .println(identity.party() + " is listening on " + address.getHostString() + ":" + address.getPort());
        stop.join();
        terminal.err().println(identity.party() + " is draining");
    }
}
