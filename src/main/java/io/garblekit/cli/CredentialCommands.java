package io.garblekit.cli;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.channel.Network;
import io.garblekit.concurrent.Resources;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.program.CredentialTrial;
import io.garblekit.service.Server;
import io.garblekit.service.credentials.Callers;
import io.garblekit.service.credentials.CredentialJob;
import io.garblekit.service.credentials.Front;
import io.garblekit.service.credentials.Refresh;
import io.garblekit.service.credentials.Share;
import io.garblekit.store.Store;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "credentials",
        description = "The three servers that encrypt password hashes under a key that none of them has.",
        subcommands = {
            CredentialCommands.Trial.class,
            CredentialCommands.NewShare.class,
            CredentialCommands.NewToken.class,
            CredentialCommands.KeyServer.class,
            FrontCommand.class,
            CredentialCommands.RefreshShare.class
        })
final class CredentialCommands {

    @Command(name = "trial", description = "Runs all three servers in one process, until SIGTERM. It protects nothing.")
    static final class Trial extends Subcommand {
        @Parameters(paramLabel = "DIR", description = "Where it keeps its files; written at the first start.")
        private Path folder;

        @Option(names = "--port", paramLabel = "PORT", description = "Of the HTTP API, on loopback (${DEFAULT-VALUE}).")
        private int port = Front.USUAL_PORT;

        @Override
        public void run() {
            InetSocketAddress address = NetworkConfig.addressOf("--port", Integer.toString(port));
            CompletableFuture<Void> stop = Shutdown.requested();
            CredentialTrial files = CredentialTrial.in(folder);
            try (Resources resources = new Resources()) {
                Front front = files.start(resources, terminal, files.settings(), Front.USUAL_RATE, address);
                if (CredentialTrial.awaitReady(front, stop::isDone)) {
                    terminal.out()
                            .println("Ready at " + CredentialTrial.uriOf(front) + ", with the token in "
                                    + files.tokenFile());
                }
                stop.join();
            }
        }
    }

    @Command(name = "share", description = "Makes one key server's share. Run it on that server, and back the file up.")
    static final class NewShare extends Subcommand {
        @Parameters(paramLabel = "FILE", description = "It must not exist.")
        private Path file;

        @Override
        public void run() {
            terminal.out().println("epoch = " + Share.generate(file).epoch());
            terminal.err().println("Back up " + file + ": without it, no stored credential can be verified.");
        }
    }

    @Command(
            name = "token",
            description = "Adds a caller, and prints its token. The front reads the file when it starts.")
    static final class NewToken extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The caller's name.")
        private String name;

        @Option(names = "--callers", required = true, paramLabel = "FILE", description = "The front's file of callers.")
        private Path file;

        @Override
        public void run() {
            terminal.out().println(Callers.add(file, name));
        }
    }

    @Command(name = "key-server", description = "Serves one share, until SIGTERM.")
    static final class KeyServer extends ServingCommand {

        @Option(names = "--share", required = true, paramLabel = "FILE", description = "Its share.")
        private Path shareFile;

        KeyServer() {
            super(CredentialTrial.USUAL_BUDGET, Front.USUAL_RATE);
        }

        @Override
        void work(Resources resources, CompletableFuture<Void> stop) {
            Settings settings = jobOptions.settings(jobFile);
            Job job = CredentialJob.require(JobConfig.job(settings));
            Share.read(shareFile);
            // Read again under the store's lock, which keeps a refresh out.
            BiFunction<Network, PartyOptions, Server.Builder> builder =
                    (network, options) -> Share.read(shareFile).serverFor(job, identity.party(), network, options);
            serve(List.of(settings), List.of(job), builder, resources, stop);
        }
    }

    @Command(
            name = "refresh",
            description = "Replaces both shares, and keeps the key. Run it on both key servers, stopped.")
    static final class RefreshShare extends PartyCommand {

        @Option(names = "--share", required = true, paramLabel = "FILE", description = "Its share.")
        private Path shareFile;

        @Option(
                names = "--new-store-key",
                paramLabel = "FILE",
                description = "The store's next key, which is made if the file does not exist. Needed unless garblekit"
                        + " made the present key, which it then overwrites.")
        private @Nullable Path newStoreKey;

        @Override
        public void run() {
            Settings settings = jobOptions.settings(jobFile);
            Job job = JobConfig.job(settings);
            try (Store store = storeFlags.open()) {
                Runnable replaceStoreKey = StoreKeyChange.plan(store, storeFlags, newStoreKey, terminal);
                try (Network network = identity.startWaiting(new NetworkConfig(settings), terminal)) {
                    Share fresh = Refresh.run(job, identity.party(), shareFile, replaceStoreKey, network);
                    terminal.out().println("epoch = " + fresh.epoch());
                }
            }
            terminal.err()
                    .println(
                            "Back up " + shareFile
                                    + ". Destroy its older backups only after the front has verified a stored credential with the new shares.");
        }
    }
}
