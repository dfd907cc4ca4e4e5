package io.garblekit.program;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.concurrent.Resources;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.config.TrialFolder;
import io.garblekit.io.PrivateFiles;
import io.garblekit.protocol.threeparty.ThreeParty;
import io.garblekit.service.ServerLimits;
import io.garblekit.service.credentials.Callers;
import io.garblekit.service.credentials.CredentialJob;
import io.garblekit.service.credentials.Front;
import io.garblekit.service.credentials.KeyCheck;
import io.garblekit.service.credentials.Share;
import io.garblekit.store.Store;
import io.garblekit.store.StoreOptions;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The files of all three credential servers in one folder, named so that the single commands can use them too. */
public record CredentialTrial(Path folder) {
    /** A login service makes many executions, and the rate is what holds an intruder back. */
    public static final long USUAL_BUDGET = 1_000_000_000;

    private static final int BASE_PORT = 7400;

    /** Writes the files if the folder has no job. */
    public static CredentialTrial in(Path folder) {
        CredentialTrial trial = new CredentialTrial(folder);
        if (Files.notExists(trial.jobFile())) {
            Settings settings = Settings.forParties(List.of())
                    .withDefault("protocol", ThreeParty.NAME)
                    .withDefault("circuit", CredentialJob.CIRCUIT);
            TrialFolder.write(folder, settings, BASE_PORT);
            settings.parties().subList(0, 2).forEach(party -> Share.generate(trial.shareOf(party)));
            PrivateFiles.create(trial.tokenFile(), Callers.add(folder.resolve("callers"), "trial") + "\n");
        }
        return trial;
    }

    /** Returns false if the caller gave up first. */
    public static boolean awaitReady(Front front, BooleanSupplier givesUp) {
        while (!front.isReady()) {
            front.pool().failure().ifPresent(failure -> {
                throw failure;
            });
            if (givesUp.getAsBoolean()) {
                return false;
            }
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        return true;
    }

    public static URI uriOf(Front front) {
        return URI.create("http://" + front.address().getAddress().getHostAddress() + ":"
                + front.address().getPort());
    }

    public Settings settings() {
        return Settings.read(jobFile());
    }

    public Path tokenFile() {
        return folder.resolve("token");
    }

    public Path shareOf(String party) {
        return folder.resolve(party + ".share");
    }

    /** The servers reach each other on free loopback ports. */
    public Front start(Resources resources, Terminal terminal, Settings settings, int rate, InetSocketAddress address) {
        Job job = CredentialJob.require(JobConfig.job(settings));
        List<NettyNetwork> networks = new NetworkConfig(settings).startOnLoopback(job.parties());
        networks.forEach(resources::add);
        List<PartyOptions> options = job.parties().stream()
                .map(party -> resources.add(openStore(folder.resolve(party), terminal)))
                .map(JobConfig.options(settings)::withStore)
                .toList();
        ServerLimits limits = ServerLimits.defaults().withBudget(USUAL_BUDGET).withRate(rate);
        for (int role = 0; role < 2; role++) {
            String party = job.parties().get(role);
            resources.add(Share.read(shareOf(party))
                    .serverFor(job, party, networks.get(role), options.get(role))
                    .limits(limits)
                    .start());
        }
        return resources.add(Front.builder(job, networks.get(2), options.get(2))
                .listen(address)
                .rate(rate)
                .start(KeyCheck.readOrLearn(folder.resolve("key-check")), Callers.read(folder.resolve("callers"))));
    }

    private static Store openStore(Path store, Terminal terminal) {
        StoreKeyFile key = StoreKeyFile.beside(store);
        return Store.exists(store)
                ? Store.open(store, key.read())
                : key.createStore(store, StoreOptions.defaults(), terminal);
    }

    private Path jobFile() {
        return folder.resolve("job.toml");
    }
}
