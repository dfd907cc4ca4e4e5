package io.garblekit.service.credentials;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.annotation.Internal;
import io.garblekit.channel.Network;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.channel.tls.Reloading;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import io.garblekit.service.Pool;
import io.garblekit.service.PoolSizes;
import io.garblekit.service.http.HttpServer;
import io.garblekit.service.monitor.Meters;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The third server: it has no share, evaluates the circuits, and offers login servers the HTTP API. */
public final class Front implements AutoCloseable {
    @Internal
    public static final int USUAL_PORT = 7480;

    @Internal
    public static final int USUAL_RATE = 5_000;

    @Internal
    public static final PoolSizes USUAL_SIZES = new PoolSizes(1024, 2048, 64, 1024);

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Pool pool;
    private final Routes routes;
    private final HttpServer http;

    private Front(Builder builder, KeyCheck keyCheck, Callers callers) {
        this.pool = builder.pool.sizes(builder.sizes).check(keyCheck::require).start();
        try {
            this.routes = new Routes(pool, callers, builder.rate, PATIENCE);
            this.http = HttpServer.start(builder.address, builder.tls, routes::answer);
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
        probe();
    }

    /** The options must have a store. Close the front before the store and the network. */
    public static Builder builder(Job job, Network network, PartyOptions options) {
        return new Builder(Pool.builder(job, CredentialJob.frontOf(CredentialJob.require(job)), network, options));
    }

    public InetSocketAddress address() {
        return http.address();
    }

    /** Not before an execution has passed the key check. */
    public boolean isReady() {
        return pool.isReady() && pool.status().executions() > 0;
    }

    public Pool pool() {
        return pool;
    }

    /** Returns the meters of its pool, and of the HTTP API. */
    public MeterBinder meters() {
        return registry -> {
            Meters.of(pool).bindTo(registry);
            http.certificateExpiry()
                    .ifPresent(unused -> Meters.gauge(
                            registry,
                            "http.certificate.expiry.seconds",
                            "When the certificate for HTTPS ends, since 1970",
                            Tags.empty(),
                            () -> http.certificateExpiry().orElseThrow().getEpochSecond()));
            Meters.gauge(
                    registry, "http.buffers", "Buffers that HTTP connections hold", Tags.empty(), http::buffersInUse);
            Routes.STATUSES.forEach(status -> Meters.counter(
                    registry,
                    "http.replies",
                    "Replies of the HTTP API",
                    Tags.of("status", status.toString()),
                    () -> routes.repliesWith(status)));
        };
    }

    /** Drains: answers the requests that it has read. */
    @Override
    public void close() {
        http.close();
        pool.close();
    }

    /** Learns or tries the key check without waiting for a caller. */
    @SuppressWarnings("FutureReturnValueIgnored") // The pool logs any failure.
    private void probe() {
        pool.submit(Values.of(CredentialJob.BLOCK, new byte[CredentialJob.BYTES]))
                .whenComplete((outputs, failure) -> {
                    if (failure instanceof PeerException
                            || failure instanceof StoreException
                            || failure instanceof OutOfMemoryError) {
                        probe();
                    }
                });
    }

    /** By default it listens on loopback, without TLS. */
    public static final class Builder {
        private final Pool.Builder pool;
        private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), USUAL_PORT);
        private @Nullable Supplier<Credentials> tls;
        private boolean plaintext;
        private int rate = USUAL_RATE;
        private PoolSizes sizes = USUAL_SIZES;

        private Builder(Pool.Builder pool) {
            this.pool = pool;
        }

        /** Any address but loopback needs either {@link #tls} or, knowingly, {@link #plaintext}. */
        public Builder listen(InetSocketAddress value) {
            this.address = value;
            return this;
        }

        /** Serves HTTPS with this PEM certificate chain and its PEM key, and reads them again when they change. */
        public Builder tls(Path certificate, Path key) {
            return tls(Reloading.of(() -> Credentials.read(key, certificate), List.of(key, certificate)));
        }

        /** Serves HTTPS, and asks for the credentials at each new connection. */
        public Builder tls(Supplier<Credentials> credentials) {
            this.tls = credentials;
            return this;
        }

        /** Allows plain HTTP beyond loopback. Use it only on a link that something else protects. */
        public Builder plaintext() {
            this.plaintext = true;
            return this;
        }

        /** Sets the rate for each caller. Beyond it the answer is 429. */
        public Builder rate(int requestsPerSecond) {
            this.rate = requestsPerSecond;
            return this;
        }

        public Builder sizes(PoolSizes value) {
            this.sizes = value;
            return this;
        }

        public Front start(KeyCheck keyCheck, Callers callers) {
            if (tls == null
                    && !plaintext
                    && !address.isUnresolved()
                    && !address.getAddress().isLoopbackAddress()) {
                throw new InvalidInputException(
                        "tokens and hashes would cross the network in the clear; give a certificate"
                                + " and a key for HTTPS, or allow plain HTTP");
            }
            return new Front(this, keyCheck, callers);
        }
    }
}
