package io.garblekit.channel.netty;

import javax.net.ssl.KeyManagerFactory;
import io.garblekit.annotation.Internal;
import io.garblekit.channel.tls.MutualTls;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509ExtendedTrustManager;

/** TLS by Netty's BoringSSL, which is quicker than the JDK's, where the application has that optional library. */
@Internal
public final class BoringSsl {
    /** Netty can hand it no other keys. */
    private static final Set<String> KEY_TYPES = Set.of("EC", "RSA");

    private BoringSsl() {}

    /** Why it cannot be used here; empty if it is loaded. */
    public static Optional<String> obstacle() {
        if (!OpenSsl.isAvailable()) {
            return Optional.of(Endpoint.describe(OpenSsl.unavailabilityCause()));
        }
        return SslProvider.isTlsv13Supported(SslProvider.OPENSSL)
                ? Optional.empty()
                : Optional.of(OpenSsl.versionString() + " has no TLS 1.3");
    }

    static MutualTls.Engines enginesOrJdks(KeyManagerFactory keys, String keyType, X509ExtendedTrustManager trust) {
        if (obstacle().isPresent() || !KEY_TYPES.contains(keyType)) {
            return MutualTls.jdkEngines(keys, trust);
        }
        try {
            SslContext client = build(SslContextBuilder.forClient().keyManager(keys), trust);
            SslContext server = build(SslContextBuilder.forServer(keys).clientAuth(ClientAuth.REQUIRE), trust);
            return dialling -> (dialling ? client : server).newEngine(ByteBufAllocator.DEFAULT);
        } catch (SSLException refusedKey) {
            return MutualTls.jdkEngines(keys, trust);
        }
    }

    private static SslContext build(SslContextBuilder builder, X509ExtendedTrustManager trust) throws SSLException {
        return builder.sslProvider(SslProvider.OPENSSL)
                .protocols(MutualTls.VERSION)
                .trustManager(trust)
                // A peer is known by its identity, and not by the address that was dialled.
                .endpointIdentificationAlgorithm(null)
                .build();
    }
}
