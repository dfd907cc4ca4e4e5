package io.garblekit.channel.tls;

import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.util.Objects;
import java.util.Set;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;

/** What differs between the kinds of private key. */
final class KeyKinds {
    private static final Set<String> CURVES = Set.of("prime256v1", "secp384r1", "secp521r1");
    private static final Set<String> OTHER_ALGORITHMS = Set.of("RSA", "RSASSA-PSS", "EdDSA", "Ed25519", "Ed448");

    private KeyKinds() {}

    static void requireUsableInTls(PrivateKey key) {
        String kind = key instanceof ECKey onCurve ? curveOf(onCurve) : key.getAlgorithm();
        InvalidInputException.unless(
                CURVES.contains(kind) || OTHER_ALGORITHMS.contains(kind),
                "the private key is of the kind " + kind
                        + ", with which Java's TLS 1.3 cannot sign; use P-256, P-384, P-521, Ed25519, Ed448 or RSA");
    }

    static boolean belongTogether(PrivateKey key, X509Certificate certificate) {
        if (key instanceof RSAKey secret) {
            return certificate.getPublicKey() instanceof RSAKey open
                    && secret.getModulus().equals(open.getModulus());
        }
        String algorithm = key instanceof ECKey ? "SHA256withECDSA" : key.getAlgorithm();
        try {
            Signature signer = Signature.getInstance(algorithm);
            signer.initSign(key);
            signer.update(certificate.getEncoded());
            Signature verifier = Signature.getInstance(algorithm);
            verifier.initVerify(certificate.getPublicKey());
            verifier.update(certificate.getEncoded());
            return verifier.verify(signer.sign());
        } catch (GeneralSecurityException ofAnotherKind) {
            return false;
        }
    }

    private static String curveOf(ECKey key) {
        try {
            AlgorithmParameters parameters = AlgorithmParameters.getInstance("EC");
            parameters.init(key.getParams());
            ASN1ObjectIdentifier curve = ASN1ObjectIdentifier.getInstance(parameters.getEncoded());
            return Objects.requireNonNullElse(ECNamedCurveTable.getName(curve), curve.getId());
        } catch (GeneralSecurityException | IOException unnamed) {
            return "EC on a curve of its own";
        }
    }
}
