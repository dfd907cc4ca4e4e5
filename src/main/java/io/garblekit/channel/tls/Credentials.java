package io.garblekit.channel.tls;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.JdkCrypto;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A party's private key, its certificate, and any intermediate certificates that lead to an authority. */
public final class Credentials {
    /** The environment variable from which the runner and Spark take a key's password. */
    @Internal
    public static final String PASSWORD_VARIABLE = "GARBLEKIT_KEY_PASSWORD";

    private static final Duration CLOCK_SKEW = Duration.ofDays(1);

    private final PrivateKey key;
    private final List<X509Certificate> given;
    private final List<X509Certificate> chain;

    public Credentials(PrivateKey key, X509Certificate certificate) {
        this(key, List.of(certificate));
    }

    /**
     * Takes the certificate that belongs to the key, and those of its issuers, in any order. Of several that belong to it, the first
     * that is valid now serves.
     */
    public Credentials(PrivateKey key, List<X509Certificate> certificates) {
        if (certificates.isEmpty()) {
            throw new InvalidInputException("a private key needs its certificate");
        }
        KeyKinds.requireUsableInTls(key);
        X509Certificate own = certificates.stream()
                .filter(certificate -> KeyKinds.belongTogether(key, certificate))
                .min(Comparator.comparing(certificate -> !Certificates.isValidNow(certificate)))
                .orElseThrow(() -> new InvalidInputException("the private key does not belong to the certificate of "
                        + certificates.get(0).getSubjectX500Principal()));
        this.key = key;
        this.given = List.copyOf(certificates);
        this.chain = chainFrom(own, certificates);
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

    /** Reads a PEM key that is not encrypted, and a DER certificate or PEM certificates. */
    public static Credentials read(Path keyFile, Path certificateFile) {
        return read(keyFile, certificateFile, new char[0]);
    }

    /** Reads a PEM key that may be encrypted. If the key's file is PKCS #12, it has the certificates too, and the other is not read. */
    public static Credentials read(Path keyFile, Path certificateFile, char[] password) {
        return isPkcs12(keyFile)
                ? KeyFiles.readPkcs12(keyFile, password)
                : new Credentials(KeyFiles.readPem(keyFile, password), PemFiles.readCertificates(certificateFile));
    }

    /** Returns whether the name ends in {@code .p12} or {@code .pfx}. */
    @Internal
    public static boolean isPkcs12(Path file) {
        return file.toString().matches("(?i).*\\.(p12|pfx)");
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

    /** Returns the credentials to use now. A renewal that is not valid yet leaves those in use, and so does one that is no different. */
    @Internal
    public Credentials orWhileInvalid(Credentials inUse) {
        Credentials best = Certificates.isValidNow(certificate()) ? this : new Credentials(key, given);
        boolean isWorse = !Certificates.isValidNow(best.certificate()) && Certificates.isValidNow(inUse.certificate());
        return isWorse || best.chain.equals(inUse.chain) ? inUse : best;
    }

    @Internal
    public KeyManagerFactory keyManagers() {
        return JdkCrypto.call("hold a key for TLS", () -> {
            char[] noPassword = new char[0];
            // Held only in memory, where PKCS12 would spend its slow key derivation for nothing.
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, noPassword);
            store.setKeyEntry("own", key, noPassword, chain.toArray(Certificate[]::new));
            KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
            keys.init(store, noPassword);
            return keys;
        });
    }

    private static List<X509Certificate> chainFrom(X509Certificate own, List<X509Certificate> certificates) {
        List<X509Certificate> chain = new ArrayList<>(List.of(own));
        for (int i = 0; i < chain.size(); i++) {
            X509Certificate issued = chain.get(i);
            // An authority that is cross-signed has several certificates, and the peer may need any of them.
            certificates.stream()
                    .filter(other -> Certificates.hasIssued(other, issued) && !chain.contains(other))
                    .toList()
                    .forEach(chain::add);
        }
        return List.copyOf(chain);
    }
}
