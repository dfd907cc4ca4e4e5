package io.garblekit.service.credentials;

import static io.garblekit.testing.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Job;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.service.PoolSizes;
import io.garblekit.service.ServerLimits;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Hosts;
import io.garblekit.testing.Http;
import io.garblekit.testing.Loopback;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The three servers in this JVM, over real sockets. */
final class Deployment implements AutoCloseable {
    static final Job JOB = JobConfig.job(Settings.forParties(List.of())
            .withDefault("protocol", "three-party")
            .withDefault("circuit", CredentialJob.CIRCUIT));
    static final List<String> KEY_SERVERS = List.of("alice", "bob");

    final Hosts hosts;
    final int port = Loopback.quietPort();
    final String token;
    final CredentialClient client;
    ServerLimits limits = ServerLimits.defaults();
    UnaryOperator<Front.Builder> adjust = builder -> builder;
    Front front;

    private final Path folder;
    private final byte[] key;

    Deployment(Path folder) {
        this.folder = folder;
        this.hosts = new Hosts(folder, Match.NAMES);
        KEY_SERVERS.forEach(party -> Share.generate(shareOf(party)));
        this.key = presentKey();
        this.token = Callers.add(folder.resolve("callers"), "login");
        this.client = new CredentialClient(Http.at(port, "/"), token);
    }

    Path shareOf(String party) {
        return folder.resolve(party + ".share");
    }

    void start(String party) {
        if (KEY_SERVERS.contains(party)) {
            hosts.start(
                    party,
                    (network, options) -> Share.read(shareOf(party))
                            .serverFor(JOB, party, network, options)
                            .limits(limits)
                            .start());
        } else {
            front = hosts.start(
                    party,
                    (network, options) -> adjust.apply(Front.builder(JOB, network, options))
                            .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                            .sizes(new PoolSizes(8, 24, 8, 256))
                            .start(
                                    KeyCheck.readOrLearn(folder.resolve("key-check")),
                                    Callers.read(folder.resolve("callers"))));
        }
    }

    void startAll() {
        Match.NAMES.forEach(this::start);
        soon().until(front::isReady);
    }

    Both<Share, Share> refresh() {
        return Both.run(() -> refresh("alice"), () -> refresh("bob"));
    }

    /** The JDK's AES under the first shares, of the block as the manual derives it. */
    byte[] expected(String user, byte[] hash) {
        byte[] id = user.getBytes(StandardCharsets.UTF_8);
        MessageDigest sha256 =
                Outcome.of(() -> MessageDigest.getInstance("SHA-256")).get();
        sha256.update("garblekit credential 1".getBytes(StandardCharsets.UTF_8));
        sha256.update(ByteBuffer.allocate(4).putInt(id.length).array());
        sha256.update(id);
        return Fixtures.jdkAes(key, Arrays.copyOf(sha256.digest(hash), 16));
    }

    /** Only "try again" is tolerated on the way. */
    void assertEncryptsSoon() {
        byte[] hash = {1, 2, 3};
        byte[] ciphertext = soon().ignoreExceptionsMatching(
                        failure -> failure instanceof CredentialServiceException refusal && refusal.isTemporary())
                .until(() -> client.encrypt("ada", hash), any -> true);
        assertThat(ciphertext).isEqualTo(expected("ada", hash));
    }

    void assertKeyIsKept() {
        assertThat(presentKey()).isEqualTo(key);
    }

    @Override
    public void close() {
        hosts.close();
    }

    private Share refresh(String party) {
        List<Share> fresh = new ArrayList<>();
        try {
            hosts.start(party, (network, options) -> {
                fresh.add(
                        Refresh.run(JOB, party, shareOf(party), options.store().orElseThrow()::clear, network));
                return network;
            });
        } finally {
            hosts.stop(party);
        }
        return fresh.get(0);
    }

    private byte[] presentKey() {
        byte[] whole = Share.read(shareOf("alice")).exportSecret();
        byte[] second = Share.read(shareOf("bob")).exportSecret();
        IntStream.range(0, whole.length).forEach(i -> whole[i] ^= second[i]);
        return whole;
    }
}
