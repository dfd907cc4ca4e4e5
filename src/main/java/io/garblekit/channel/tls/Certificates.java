package io.garblekit.channel.tls;

import io.garblekit.annotation.Internal;
import io.garblekit.security.JdkCrypto;
import io.garblekit.security.PeerException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Names certificates for an operator. */
@Internal
public final class Certificates {
    private static final int LONGEST_SUBJECT = 200;
    private static final String UNSEEN = "a certificate that the application's SSLContext did not accept";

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
