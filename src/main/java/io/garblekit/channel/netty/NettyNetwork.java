package io.garblekit.channel.netty;

import static java.util.Objects.requireNonNull;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Durations;
import io.garblekit.channel.Network;
import io.garblekit.channel.PartyNames;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.channel.tls.PinnedTls;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One party's connections over TCP, under mutual TLS 1.3 with each name bound to a pinned certificate. The parties may
 * start in any order within the timeout. Close the channels before the network.
 *
 * <pre>{@code
 * NettyNetwork.builder("bank").tls(credentials).listen(address).accept("shop", shopCertificate).start();
 * NettyNetwork.builder("shop").tls(credentials).dial("bank", address, bankCertificate).start();
 * }</pre>
 */
public final class NettyNetwork implements Network {
    /** How the name of its one thread starts. */
    public static final String THREAD_NAME = "garblekit-io";

    private final Endpoint endpoint;
    private final EventLoopGroup loop;
    private final @Nullable Listener listener;

    private NettyNetwork(Endpoint endpoint, @Nullable InetSocketAddress listenAddress) {
        this.endpoint = endpoint;
        this.loop = new MultiThreadIoEventLoopGroup(
                1, new DefaultThreadFactory(THREAD_NAME, true), NioIoHandler.newFactory());
        try {
            this.listener = listenAddress == null ? null : Listener.bind(endpoint, loop, listenAddress);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public static Builder builder(String self) {
        return new Builder(PartyNames.require(self));
    }

    /** Where this party listens; it has the real port if port 0 was asked for. */
    public InetSocketAddress address() {
        if (listener == null) {
            throw new IllegalStateException(endpoint.self() + " does not listen");
        }
        return listener.address();
    }

    @Override
    public Channel connect(String self, String peer) {
        Endpoint.Peer known = endpoint.peers().get(peer);
        if (!self.equals(endpoint.self()) || known == null) {
            throw new InvalidInputException("this network connects " + endpoint.self() + " to "
                    + String.join(", ", endpoint.peers().keySet()) + ", not " + self + " to " + peer);
        }
        if (loop.isShuttingDown()) {
            throw new IllegalStateException("the network is closed");
        }
        try {
            InetSocketAddress address = known.address();
            return address == null
                    ? requireNonNull(listener).accept(peer).claim()
                    : new Dialer(endpoint, loop, peer, address).dial().claim();
        } catch (InterruptedException e) {
            throw PeerException.interrupted(e);
        }
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    /** Needs either {@link #tls} or, knowingly, {@link #plaintext}. */
    public static final class Builder {
        private final String self;
        private final Map<String, Endpoint.Peer> peers = new LinkedHashMap<>();
        private Duration timeout = DEFAULT_TIMEOUT;
        private @Nullable Credentials credentials;
        private @Nullable InetSocketAddress listenAddress;
        private boolean plaintext;

        private Builder(String self) {
            this.self = self;
        }

        public Builder tls(Credentials own) {
            this.credentials = own;
            return this;
        }

        /** No encryption and no authentication: only for a link that something else protects. */
        public Builder plaintext() {
            this.plaintext = true;
            return this;
        }

        /** How long to wait for a peer to appear, and for each step after that. */
        public Builder timeout(Duration limit) {
            this.timeout = Durations.requireTimeout(limit);
            return this;
        }

        public Builder listen(InetSocketAddress address) {
            this.listenAddress = address;
            return this;
        }

        /** A peer that will dial us. The certificate may be null only with plaintext. */
        public Builder accept(String peer, @Nullable X509Certificate certificate) {
            return add(peer, new Endpoint.Peer(null, certificate));
        }

        /** A peer that we dial. The certificate may be null only with plaintext. */
        public Builder dial(String peer, InetSocketAddress address, @Nullable X509Certificate certificate) {
            return add(peer, new Endpoint.Peer(address, certificate));
        }

        /** Starts listening, if an address was given. */
        public NettyNetwork start() {
            if (plaintext == (credentials != null)) {
                throw new InvalidInputException("a network needs either TLS credentials or an explicit plaintext()");
            }
            peers.forEach((name, peer) -> {
                if (peer.address() == null && listenAddress == null) {
                    throw new InvalidInputException(self + " accepts " + name + ", but has no address to listen on");
                }
            });
            PinnedTls tls = credentials == null ? null : new PinnedTls(credentials, pins(credentials));
            return new NettyNetwork(new Endpoint(self, Map.copyOf(peers), tls, timeout), listenAddress);
        }

        private Set<X509Certificate> pins(Credentials own) {
            Set<X509Certificate> pins = new HashSet<>();
            peers.forEach((name, peer) -> {
                X509Certificate certificate = peer.certificate();
                if (certificate == null) {
                    throw new InvalidInputException("TLS needs the certificate of " + name);
                }
                if (certificate.equals(own.certificate()) || !pins.add(certificate)) {
                    throw new InvalidInputException(name + " has the same certificate as another party");
                }
            });
            return pins;
        }

        private Builder add(String name, Endpoint.Peer peer) {
            if (name.equals(self) || peers.putIfAbsent(PartyNames.require(name), peer) != null) {
                throw new InvalidInputException("two parties are named " + name);
            }
            return this;
        }
    }
}
