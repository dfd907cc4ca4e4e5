package io.garblekit.channel.tls;

import io.garblekit.annotation.Internal;
import io.garblekit.security.JdkCrypto;
import io.garblekit.security.PeerException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Names certificates for an operator. */
@Internal
public final class Certificates {
    private static final int LONGEST_SUBJECT = 200;
    private static final String UNSEEN = "a certificate that the application's SSLContext did not accept";

    /** The extended key usages clientAuth and "any". */
    private static final List<String> USES_FOR_DIALLING = List.of("1.3.6.1.5.5.7.3.2", "2.5.29.37.0");

    private Certificates() {}

    /** Returns the peer's certificate, if it is why this handshake has failed. The text is safe to print. */
    public static Optional<String> describeRefused(Throwable failure) {
        Optional<String> refused = Optional.empty();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Refusal refusal) {
                return Optional.of(refusal.certificate);
            }
            if (cause instanceof CertPathValidatorException invalid && invalid.getCertPath() != null) {
                return invalid.getCertPath().getCertificates().stream()
                        .findFirst()
                        .map(Certificates::describe);
            }
            if (cause instanceof CertificateException) {
                refused = Optional.of(UNSEEN);
            }
        }
        return refused;
    }

    /** Returns the peer's certificate in a finished handshake. The text is safe to print. */
    public static Optional<String> describePeers(SSLEngine engine) {
        try {
            return Optional.of(describe(engine.getSession().getPeerCertificates()[0]));
        } catch (SSLPeerUnverifiedException e) {
            return Optional.empty();
        }
    }

    /** Returns what about our own certificate, in a handshake that we have dialled, may make the listener refuse it. */
    public static Optional<String> flawOfOwn(SSLEngine engine) {
        Certificate[] sent = engine.getSession().getLocalCertificates();
        if (sent == null) {
            return Optional.of("we had none to send; the SSLContext needs a valid one that allows clientAuth");
        }
        X509Certificate own = (X509Certificate) sent[0];
        if (!isValidNow(own)) {
            return Optional.of("it is valid only from " + own.getNotBefore().toInstant() + " to "
                    + own.getNotAfter().toInstant());
        }
        List<String> uses = JdkCrypto.call(
                "read the certificate", () -> Objects.requireNonNullElse(own.getExtendedKeyUsage(), USES_FOR_DIALLING));
        return Collections.disjoint(uses, USES_FOR_DIALLING)
                ? Optional.of(
                        "its extended key usage lacks clientAuth, which a party needs to dial; have it issued for both servers and clients")
                : Optional.empty();
    }

    static boolean isValidNow(X509Certificate certificate) {
        Instant now = Instant.now();
        return !now.isBefore(certificate.getNotBefore().toInstant())
                && !now.isAfter(certificate.getNotAfter().toInstant());
    }

    /** OpenSSL marks a self-signed certificate as an authority by default, but gives it no key usage. */
    static boolean isMeantToIssue(X509Certificate certificate) {

        return certificate.getBasicConstraints() >= 0
                && (!isSelfSigned(certificate) || certificate.getKeyUsage() != null);
    }

    /** Goes by the names alone, which is enough to put a chain in order. */
    static boolean hasIssued(X509Certificate authority, X509Certificate other) {
        return authority.getSubjectX500Principal().equals(other.getIssuerX500Principal()) && !isSelfSigned(other);
    }

    private static boolean isSelfSigned(X509Certificate certificate) {
        return certificate.getSubjectX500Principal().equals(certificate.getIssuerX500Principal());
    }

    /** SHA-256 of the certificate, written as OpenSSL does. */
    static String fingerprint(Certificate certificate) {
        byte[] encoded = JdkCrypto.call("encode the certificate", certificate::getEncoded);
        return HexFormat.ofDelimiter(":")
                .withUpperCase()
                .formatHex(JdkCrypto.sha256().digest(encoded));
    }

    /** A stranger chooses the subject, so it comes last, shortened, and in quotes that it cannot close. */
    private static String describe(Certificate certificate) {
        String subject =
                ((X509Certificate) certificate).getSubjectX500Principal().getName();
        String shown = subject.substring(0, Math.min(subject.length(), LONGEST_SUBJECT));
        return "the certificate " + fingerprint(certificate) + " of \""
                + PeerException.printable(shown).replace('"', '?') + "\"";
    }

    /** A trust manager's verdict with the certificate, which a failed handshake does not show otherwise. */
    static final class Refusal extends CertificateException {
        private static final long serialVersionUID = 1;

        private final String certificate;

        Refusal(X509Certificate certificate, CertificateException verdict) {
            super(verdict.getMessage(), verdict);
            this.certificate = describe(certificate);
        }
    }
}
