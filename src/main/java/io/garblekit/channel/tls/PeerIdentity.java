package io.garblekit.channel.tls;

import io.garblekit.security.InvalidInputException;
import io.garblekit.security.JdkCrypto;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** How a peer is recognised: by one of its very certificates, or by a name that an authority has certified. It is immutable. */
public final class PeerIdentity {
    private static final int DNS_NAME = 2;
    private static final int URI_NAME = 6;

    private final List<X509Certificate> pins;
    private final String name;
    private final @Nullable X509TrustManager authorities;

    private PeerIdentity(List<X509Certificate> pins, String name, @Nullable X509TrustManager authorities) {
        this.pins = pins;
        this.name = name;
        this.authorities = authorities;
    }

    /** Returns the identity of exactly this certificate, while it is valid. */
    public static PeerIdentity pinned(X509Certificate certificate) {
        return pinned(List.of(certificate));
    }

    /**
     * Returns the identity of any of these certificates, such as an old one and its renewal. The authorities of their
     * chains are left out.
     */
    public static PeerIdentity pinned(List<X509Certificate> certificates) {
        boolean hasLeaf = certificates.stream().anyMatch(one -> one.getBasicConstraints() < 0);
        List<X509Certificate> pins = certificates.stream()
                .filter(one -> !(hasLeaf && Certificates.isMeantToIssue(one)))
                .filter(one -> certificates.stream().noneMatch(other -> Certificates.hasIssued(one, other)))
                .toList();
        InvalidInputException.unless(!pins.isEmpty(), "a pinned identity needs at least one certificate");
        return new PeerIdentity(pins, "", null);
    }

    /**
     * Returns the identity of a certificate that has this DNS name or URI among its alternative names, and that the
     * application's {@code SSLContext} trusts. A wildcard never matches, and neither does the subject's common name.
     */
    public static PeerIdentity named(String name) {
        return new PeerIdentity(List.of(), requireName(name), null);
    }

    /** Returns such an identity from one of these authorities, which can then vouch for no other peer. It needs no {@code SSLContext}. */
    public static PeerIdentity named(String name, Collection<X509Certificate> authorities) {
        if (authorities.isEmpty()) {
            throw new InvalidInputException(name + " needs at least one authority");
        }
        return new PeerIdentity(List.of(), requireName(name), trusting(authorities));
    }

    /** Returns none for a name. */
    List<X509Certificate> pins() {
        return pins;
    }

    /** Returns whether it can be checked without an application's trust. */
    boolean standsAlone() {
        return !pins.isEmpty() || authorities != null;
    }

    /** Returns whether the holder of one could pass for the other. */
    boolean overlaps(PeerIdentity other) {
        return pins.stream().anyMatch(other::fits)
                || other.pins.stream().anyMatch(this::fits)
                || (pins.isEmpty() && name.equalsIgnoreCase(other.name));
    }

    /** Looks at no signature. */
    boolean fits(X509Certificate certificate) {
        if (!pins.isEmpty()) {
            return pins.contains(certificate);
        }
        try {
            Collection<List<?>> names = certificate.getSubjectAlternativeNames();
            return names != null && names.stream().anyMatch(this::isOwn);
        } catch (CertificateParsingException e) {
            return false;
        }
    }

    void check(X509Certificate[] chain, boolean ofDialler) throws CertificateException {
        if (chain.length == 0 || !fits(chain[0])) {
            throw new CertificateException(
                    pins.isEmpty() ? "its certificate is not for " + name : "its certificate is not the pinned one");
        }
        try {
            chain[0].checkValidity();
        } catch (CertificateException e) {
            throw new CertificateException("its certificate is expired or not yet valid", e);
        }
        // TLS 1.3 names no key exchange, for which the JDK says UNKNOWN.
        if (authorities != null && ofDialler) {
            authorities.checkClientTrusted(chain, "UNKNOWN");
        } else if (authorities != null) {
            authorities.checkServerTrusted(chain, "UNKNOWN");
        }
    }

    private boolean isOwn(List<?> typeAndName) {
        return typeAndName.get(1) instanceof String given
                && (typeAndName.get(0).equals(DNS_NAME)
                        ? given.equalsIgnoreCase(name)
                        : typeAndName.get(0).equals(URI_NAME) && given.equals(name));
    }

    private static String requireName(String name) {
        if (!name.matches("[!-~]+") || name.contains("*")) {
            throw new InvalidInputException(
                    "a peer's certified name is a DNS name or a URI, in ASCII and without a wildcard");
        }
        return name;
    }

    private static X509TrustManager trusting(Collection<X509Certificate> authorities) {
        return JdkCrypto.call("check certificates against authorities", () -> {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (X509Certificate authority : authorities) {
                store.setCertificateEntry("authority " + store.size(), authority);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        });
    }
}
