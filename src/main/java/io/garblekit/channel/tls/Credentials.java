package io.garblekit.channel.tls;

import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A party's private key, its certificate, and any intermediate certificates that lead to an authority. */
public final class Credentials {
    private static final Duration CLOCK_SKEW = Duration.ofDays(1);

    private final PrivateKey key;
    private final List<X509Certificate> chain;

    public Credentials(PrivateKey key, X509Certificate certificate) {
        this(key, List.of(certificate));
    }

    /** The party's own certificate comes first. */
    public Credentials(PrivateKey key, List<X509Certificate> chain) {
        if (chain.isEmpty()) {
            throw new InvalidInputException("a private key needs its certificate");
        }
        X509Certificate certificate = chain.get(0);
        if (!belongTogether(key, certificate)) {
            throw new InvalidInputException(
                    "the private key does not belong to the certificate of " + certificate.getSubjectX500Principal());
        }
        this.key = key;
        this.chain = List.copyOf(chain);
    }

    /** Returns a fresh P-256 key with a self-signed certificate. */
    public static Credentials generate(String name, Duration validity) {
        try {
            SecureRandom random = new SecureRandom();
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"), random);
            KeyPair pair = generator.generateKeyPair();
            X500Name subject = new X500NameBuilder().addRDN(BCStyle.CN, name).build();
            Instant now = Instant.now();
            var signed = new JcaX509v3CertificateBuilder(
                            subject,
                            new BigInteger(127, random).add(BigInteger.ONE),
                            Date.from(now.minus(CLOCK_SKEW)),
                            Date.from(now.plus(validity)),
                            subject,
                            pair.getPublic())
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()));
            return new Credentials(pair.getPrivate(), new JcaX509CertificateConverter().getCertificate(signed));
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("this JDK cannot make a P-256 certificate", e);
        }
    }

    /** Reads a PEM key, and a PEM or DER certificate, which a PEM chain may follow. */
    public static Credentials read(Path keyFile, Path certificateFile) {
        return new Credentials(PemFiles.readKey(keyFile), PemFiles.readCertificates(certificateFile));
    }

    /** A key that cannot leave its hardware needs an {@code SSLContext} instead. */
    public static Credentials from(KeyStore store, String alias, char[] password) {
        try {
            if (!(store.getKey(alias, password) instanceof PrivateKey key)) {
                throw new InvalidInputException("the key store has no private key '" + alias + "'; it has "
                        + Collections.list(store.aliases()));
            }
            if (key.getEncoded() == null) {
                throw new InvalidInputException(
                        "the key '" + alias + "' cannot leave its store; give the network an SSLContext");
            }
            return new Credentials(
                    key,
                    Arrays.stream(store.getCertificateChain(alias))
                            .map(X509Certificate.class::cast)
                            .toList());
        } catch (GeneralSecurityException e) {
            throw new InvalidInputException(
                    "cannot read the key '" + alias + "'; is the key store loaded, and the password right?", e);
        }
    }

    /** Writes two new PEM files, the key for its owner only. It never overwrites. */
    public void write(Path keyFile, Path certificateFile) {
        PemFiles.requireAbsent(List.of(keyFile, certificateFile));
        PemFiles.writeKey(keyFile, key);
        PemFiles.writeCertificates(certificateFile, chain);
    }

    public X509Certificate certificate() {
        return chain.get(0);
    }

    /** SHA-256 of the certificate, written as OpenSSL does. */
    public String fingerprint() {
        return Certificates.fingerprint(certificate());
    }

    List<X509Certificate> chain() {
        return chain;
    }

    PrivateKey key() {
        return key;
    }

    private static boolean belongTogether(PrivateKey key, X509Certificate certificate) {
        String algorithm = switch (key.getAlgorithm()) {
            case "EC" -> "SHA256withECDSA";
            case "RSA" -> "SHA256withRSA";
            default -> key.getAlgorithm();
        };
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
}
