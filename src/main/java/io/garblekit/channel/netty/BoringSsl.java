package io.garblekit.channel.netty;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.tls.MutualTls;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.security.PublicKey;
import java.security.interfaces.ECPublicKey;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509ExtendedTrustManager;

/** TLS by Netty's BoringSSL, which is quicker than the JDK's, where the application has that optional library. */
@Internal
public final class BoringSsl {
    private static final Set<Integer> CURVE_BITS = Set.of(256, 384);

    private BoringSsl() {}

    /** Returns why it cannot be used here; empty if it is loaded. */
    public static Optional<String> obstacle() {
        try {
            OpenSsl.ensureAvailability();
        } catch (LinkageError absentOrOfAnotherVersion) {
            return Optional.of(Endpoint.describe(absentOrOfAnotherVersion));
        }
        return SslProvider.isTlsv13Supported(SslProvider.OPENSSL)
                ? Optional.empty()
                : Optional.of(OpenSsl.versionString() + " has no TLS 1.3");
    }

    /** Serves as a {@link MutualTls.Provider}. */
    static Optional<MutualTls.Engines> enginesFor(
            KeyManagerFactory own, List<PublicKey> parties, X509ExtendedTrustManager trust) {
        if (!parties.stream().allMatch(BoringSsl::knows) || obstacle().isPresent()) {
            return Optional.empty();
        }
        try {
            SslContext client = build(SslContextBuilder.forClient().keyManager(own), trust);
            SslContext server = build(SslContextBuilder.forServer(own).clientAuth(ClientAuth.REQUIRE), trust);
            return Optional.of(dialling -> (dialling ? client : server).newEngine(ByteBufAllocator.DEFAULT));
        } catch (SSLException refusedKey) {
            return Optional.empty();
        }
    }

    /** Netty gives no way to enable its signatures with Ed25519 or P-521. */
    private static boolean knows(PublicKey key) {
        return key instanceof ECPublicKey onCurve
                ? CURVE_BITS.contains(onCurve.getParams().getOrder().bitLength())
                : key.getAlgorithm().equals("RSA");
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
