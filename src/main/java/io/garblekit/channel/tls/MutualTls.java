package io.garblekit.channel.tls;

import static java.util.Objects.requireNonNull;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.JdkCrypto;
import io.garblekit.security.PeerException;
import java.net.Socket;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;

/** Mutual TLS 1.3, with each party's name bound to an identity. */
@Internal
public final class MutualTls {
    public static final String VERSION = "TLSv1.3";

    private static final Duration CLOCK_SLACK = Duration.ofSeconds(1);

    /** Another implementation of TLS than the JDK's. */
    public interface Provider {
        /**
         * Returns nothing if it cannot serve, such as for one of the parties' keys. Its engines must ask for a certificate at
         * both ends, and leave the verdict to {@code trust}.
         */
        Optional<Engines> enginesFor(KeyManagerFactory own, List<PublicKey> parties, X509ExtendedTrustManager trust);
    }

    public interface Engines {
        SSLEngine create(boolean dialling);
    }

    private final Engines engines;
    private final Map<String, PeerIdentity> peers;
    /** It is empty where the application's context has the key. */
    private final Optional<X509Certificate> own;

    /** The context decides whom to trust; the identities then decide who is who. */
    static MutualTls of(SSLContext context, Map<String, PeerIdentity> peers) {
        return new MutualTls(enginesOf(context), peers, Optional.empty());
    }

    private MutualTls(Engines engines, Map<String, PeerIdentity> peers, Optional<X509Certificate> own) {
        this.engines = engines;
        this.own = own;
        this.peers = Map.copyOf(peers);
        List<PeerIdentity> earlier = new ArrayList<>();
        peers.forEach((name, identity) -> {
            if (earlier.stream().anyMatch(identity::overlaps)) {
                throw sameAsAnother(name);
            }
            earlier.add(identity);
        });
    }

    /** Trusts the identities and nothing else. */
    static MutualTls of(Credentials own, Map<String, PeerIdentity> peers, Provider provider) {
        peers.forEach((name, identity) -> {
            InvalidInputException.unless(
                    identity.standsAlone(),
                    "without an SSLContext, the identity of " + name + " needs its authorities");
            if (identity.fits(own.certificate())) {
                throw sameAsAnother(name);
            }
        });
        AnyOf trust = new AnyOf(List.copyOf(peers.values()));
        KeyManagerFactory keys = own.keyManagers();
        List<PublicKey> known = Stream.concat(
                        Stream.of(own.certificate()),
                        peers.values().stream().flatMap(identity -> identity.pins().stream()))
                .map(X509Certificate::getPublicKey)
                .toList();
        // A peer that is not pinned may come with any kind of key.
        Optional<Engines> others =
                peers.values().stream().noneMatch(identity -> identity.pins().isEmpty())
                        ? provider.enginesFor(keys, known, trust)
                        : Optional.empty();
        return new MutualTls(others.orElseGet(() -> jdkEngines(keys, trust)), peers, Optional.of(own.certificate()));
    }

    private static Engines jdkEngines(KeyManagerFactory keys, X509ExtendedTrustManager trust) {
        return JdkCrypto.call("set up TLS 1.3", () -> {
            SSLContext context = SSLContext.getInstance(VERSION);
            context.init(keys.getKeyManagers(), new TrustManager[] {trust}, null);
            return enginesOf(context);
        });
    }

    public SSLEngine newEngine(boolean dialling) {
        return engines.create(dialling);
    }

    /** Returns when each known certificate ends, by its party's name. Of a peer's several pins, the last to end counts. */
    public Map<String, Instant> expiries(String self) {
        Map<String, Instant> ends = new TreeMap<>();
        own.ifPresent(certificate -> ends.put(self, certificate.getNotAfter().toInstant()));
        peers.forEach((name, identity) -> identity.pins().stream()
                .map(pin -> pin.getNotAfter().toInstant())
                .max(Comparator.naturalOrder())
                .ifPresent(end -> ends.put(name, end)));
        return ends;
    }

    /** An application's context may ask a revocation server or a key in hardware. */
    public boolean handshakesMayBlock() {
        return own.isEmpty();
    }

    /** Returns why the other side of a finished handshake, which began at that time, is not this peer; empty if it is. */
    public Optional<String> objectionTo(SSLEngine engine, Instant began, String peer) {
        // Resuming asks no trust manager, so a ticket would outlive a revocation. It keeps its first session's time.
        Instant created = Instant.ofEpochMilli(engine.getSession().getCreationTime());
        if (own.isEmpty() && created.plus(CLOCK_SLACK).isBefore(began)) {
            return Optional.of("it resumes an earlier TLS session");
        }
        try {
            Certificate[] chain = engine.getSession().getPeerCertificates();
            requireNonNull(peers.get(peer))
                    .check(Arrays.copyOf(chain, chain.length, X509Certificate[].class), !engine.getUseClientMode());
            // One host must not be two of three parties.
            return peers.entrySet().stream()
                    .filter(other ->
                            !other.getKey().equals(peer) && other.getValue().fits((X509Certificate) chain[0]))
                    .map(other -> "its certificate is for another party too")
                    .findFirst();
        } catch (SSLPeerUnverifiedException | CertificateException e) {
            return Optional.of(PeerException.printable(String.valueOf(e.getMessage())));
        }
    }

    private static Engines enginesOf(SSLContext context) {
        Engines engines = dialling -> {
            SSLEngine engine = context.createSSLEngine();
            engine.setUseClientMode(dialling);
            engine.setNeedClientAuth(true);
            engine.setEnabledProtocols(new String[] {VERSION});
            return engine;
        };
        try {
            engines.create(true);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new InvalidInputException("the SSLContext must be initialised, and offer TLS 1.3", e);
        }
        return engines;
    }

    private static InvalidInputException sameAsAnother(String name) {
        return new InvalidInputException(name + " has the same certificate as another party");
    }

    /** Which of them the other side claims to be is not known until it has greeted. */
    private static final class AnyOf extends X509ExtendedTrustManager {
        private final List<PeerIdentity> identities;

        AnyOf(List<PeerIdentity> identities) {
            this.identities = identities;
        }

        private void check(X509Certificate[] chain, boolean ofDialler) throws CertificateException {
            PeerIdentity likeliest = identities.stream()
                    .filter(identity -> chain.length > 0 && identity.fits(chain[0]))
                    .findFirst()
                    .or(() -> identities.stream().findFirst())
                    .orElseThrow(() -> new CertificateException("this party has no peers"));
            try {
                likeliest.check(chain, ofDialler);
            } catch (CertificateException e) {
                throw chain.length == 0 ? e : new Certificates.Refusal(chain[0], e);
            }
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            check(chain, true);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            check(chain, true);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            check(chain, true);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            check(chain, false);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            check(chain, false);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            check(chain, false);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
