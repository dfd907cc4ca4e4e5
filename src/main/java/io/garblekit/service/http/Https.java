package io.garblekit.service.http;

import io.garblekit.channel.tls.Credentials;
import io.garblekit.security.InvalidInputException;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.time.Instant;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The TLS for each new connection, made anew whenever the credentials have changed. It is thread-safe. */
final class Https {
    private static final Logger LOG = LoggerFactory.getLogger(Https.class);

    private record Loaded(Credentials credentials, SslContext context) {}

    private final Supplier<Credentials> source;
    private Loaded loaded;

    Https(Supplier<Credentials> source) {
        this.source = source;
        this.loaded = load(source.get());
    }

    SslHandler newHandler(ByteBufAllocator buffers) {
        return current().context().newHandler(buffers);
    }

    Instant expiry() {
        return current().credentials().certificate().getNotAfter().toInstant();
    }

    private synchronized Loaded current() {
        try {
            Credentials now = source.get().orWhileInvalid(loaded.credentials());
            if (!now.equals(loaded.credentials())) {
                loaded = load(now);
            }
        } catch (InvalidInputException e) {
            LOG.warn("Keeping the earlier certificate for HTTPS: {}", e.getMessage());
        }
        return loaded;
    }

    /** Netty's BoringSSL would close both directions when a caller closes its own, and so lose the reply. */
    private static Loaded load(Credentials credentials) {
        try {
            return new Loaded(
                    credentials,
                    SslContextBuilder.forServer(credentials.keyManagers())
                            .sslProvider(SslProvider.JDK)
                            .build());
        } catch (SSLException e) {
            throw new InvalidInputException("cannot use the certificate and its key for HTTPS: " + e.getMessage(), e);
        }
    }
}
