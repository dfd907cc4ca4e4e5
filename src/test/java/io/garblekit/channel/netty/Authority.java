package io.garblekit.channel.netty;

import io.garblekit.channel.tls.Credentials;
import io.garblekit.testing.Outcome;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A company's certificate authority, or what it has certified. The chain leaves out the root. */
record Authority(KeyPair keys, X500Name name, List<X509Certificate> chain, X509Certificate root) {
    static final char[] PASSWORD = "changeit".toCharArray();

    /** With one intermediate. */
    static Authority create(String company) {
        return Outcome.of(() -> {
                    KeyPair keys = newKeys();
                    X500Name name = new X500Name("CN=" + company + " root");
                    X509Certificate root = new Authority(keys, name, List.of(), null).sign(name, keys, null, 1);
                    return new Authority(keys, name, List.of(), root).issue(company + " issuing", null, 1);
                })
                .get();
    }

    /** Spaces part the alternative names; without any it is an authority. */
    Authority issue(String subject, String alternativeName, int days) {
        return Outcome.of(() -> {
                    KeyPair own = newKeys();
                    X500Name ownName = new X500Name("CN=" + subject);
                    return new Authority(
                            own,
                            ownName,
                            Stream.concat(Stream.of(sign(ownName, own, alternativeName, days)), chain.stream())
                                    .toList(),
                            root);
                })
                .get();
    }

    Authority issue(String alternativeName) {
        return issue("a service", alternativeName, 1);
    }

    Credentials credentials() {
        return new Credentials(keys.getPrivate(), chain);
    }

    KeyStore keyStore() throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("service", keys.getPrivate(), PASSWORD, chain.toArray(X509Certificate[]::new));
        return store;
    }

    SSLContext contextTrusting(Authority other) throws Exception {
        KeyStore roots = KeyStore.getInstance("PKCS12");
        roots.load(null, null);
        roots.setCertificateEntry("root", other.root);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(roots);
        return contextWith(trust.getTrustManagers());
    }

    SSLContext contextWith(TrustManager... trust) throws Exception {
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(keyStore(), PASSWORD);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trust, null);
        return context;
    }

    private X509Certificate sign(X500Name subject, KeyPair holder, String alternativeName, int days) throws Exception {
        Instant now = Instant.now();
        X509v3CertificateBuilder certificate = new JcaX509v3CertificateBuilder(
                        name,
                        new BigInteger(64, new SecureRandom()),
                        Date.from(now.minus(Duration.ofDays(9))),
                        Date.from(now.plus(Duration.ofDays(days))),
                        subject,
                        holder.getPublic())
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(alternativeName == null));
        if (alternativeName != null) {
            int type = alternativeName.contains("://") ? GeneralName.uniformResourceIdentifier : GeneralName.dNSName;
            GeneralName[] names = Stream.of(alternativeName.split(" ", -1))
                    .map(each -> new GeneralName(type, each))
                    .toArray(GeneralName[]::new);
            certificate.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
        }
        return new JcaX509CertificateConverter()
                .getCertificate(
                        certificate.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        return generator.generateKeyPair();
    }
}
