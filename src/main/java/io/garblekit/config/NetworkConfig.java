package io.garblekit.config;

import io.garblekit.channel.Durations;
import io.garblekit.channel.Network;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.channel.tls.PemFiles;
import io.garblekit.security.InvalidInputException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns settings into networks. Of two parties the later dials the earlier, unless that one does not listen. */
public final class NetworkConfig {
    private static final Map<String, Boolean> TRANSPORTS = Map.of("tls", true, "plaintext", false);

    private final Settings settings;
    private final boolean tls;
    private final Duration timeout;

    public NetworkConfig(Settings settings) {
        this.settings = settings;
        this.tls = settings.choice("transport", TRANSPORTS).orElse(true);
        this.timeout =
                settings.get("timeout").map(text -> text.as(Durations::parse)).orElse(Network.DEFAULT_TIMEOUT);
        for (String party : settings.parties()) {
            listens(party);
            Stream.of("address", "bind").forEach(key -> of(party, key).ifPresent(Setting::asAddress));
        }
    }

    public boolean usesTls() {
        return tls;
    }

    /** One party's network. Without a key file, the key lies beside the certificate and ends in {@code .key}. */
    public NettyNetwork start(String self, @Nullable Path keyFile) {
        NettyNetwork.Builder builder =
                NettyNetwork.builder(settings.requireParty(self)).timeout(timeout);
        if (tls) {
            Path certificate = required(self, "certificate").asPath();
            Path beside = certificate.resolveSibling(
                    String.valueOf(certificate.getFileName()).replaceFirst("(\\.[^.]*)?$", ".key"));
            builder.tls(Credentials.read(keyFile != null ? keyFile : beside, certificate));
        } else {
            builder.plaintext();
        }
        for (String peer : settings.parties()) {
            if (!peer.equals(self)) {
                addPeer(builder, self, peer);
            }
        }
        return builder.start();
    }

    /** All parties' networks, on free loopback ports with throwaway certificates, in the order of the names. */
    public List<NettyNetwork> startOnLoopback(List<String> names) {
        return startOnLoopback(names, UnaryOperator.identity());
    }

    /** The same, except that a party dials what {@code route} gives for the other's address. */
    public List<NettyNetwork> startOnLoopback(List<String> names, UnaryOperator<InetSocketAddress> route) {
        List<NettyNetwork.Builder> builders = names.stream()
                .map(name -> NettyNetwork.builder(name).timeout(timeout))
                .toList();
        @Nullable X509Certificate[] certificates = new X509Certificate[names.size()];
        for (int i = 0; i < names.size(); i++) {
            if (tls) {
                Credentials credentials = Credentials.generate(names.get(i), Duration.ofDays(1));
                certificates[i] = credentials.certificate();
                builders.get(i).tls(credentials);
            } else {
                builders.get(i).plaintext();
            }
        }
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        List<NettyNetwork> started = new ArrayList<>();
        for (int self = 0; self < names.size(); self++) {
            NettyNetwork.Builder builder = builders.get(self);
            for (int peer = 0; peer < names.size(); peer++) {
                if (peer < self) {
                    builder.dial(names.get(peer), route.apply(started.get(peer).address()), certificates[peer]);
                } else if (peer > self) {
                    builder.listen(anyPort).accept(names.get(peer), certificates[peer]);
                }
            }
            try {
                started.add(builder.start());
            } catch (RuntimeException e) {
                started.forEach(NettyNetwork::close);
                throw e;
            }
        }
        return started;
    }

    private void addPeer(NettyNetwork.Builder builder, String self, String peer) {
        X509Certificate certificate =
                tls ? PemFiles.readCertificate(required(peer, "certificate").asPath()) : null;
        if (!listens(self) && !listens(peer)) {
            throw new InvalidInputException("neither " + self + " nor " + peer + " listens, so they cannot connect");
        }
        boolean peerIsEarlier =
                settings.parties().indexOf(peer) < settings.parties().indexOf(self);
        if (listens(peer) && (peerIsEarlier || !listens(self))) {
            builder.dial(peer, required(peer, "address").asAddress(), certificate);
        } else {
            builder.listen(of(self, "bind")
                            .orElseGet(() -> required(self, "address"))
                            .asAddress())
                    .accept(peer, certificate);
        }
    }

    private boolean listens(String party) {
        return of(party, "listen").map(value -> value.asOneOf(Setting.BOOLEANS)).orElse(true);
    }

    private Optional<Setting> of(String party, String key) {
        return settings.get("parties." + party + "." + key);
    }

    private Setting required(String party, String key) {
        return of(party, key)
                .orElseThrow(() -> new InvalidInputException("the job lacks parties." + party + "." + key
                        + "; `garblekit init` writes a complete job file"));
    }
}
