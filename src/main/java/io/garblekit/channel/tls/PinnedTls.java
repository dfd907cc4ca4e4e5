package io.garblekit.channel.tls;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;

/** Mutual TLS 1.3 that trusts exactly the given certificates, while they are valid, and no authority. */
public final class PinnedTls {
    private final SSLContext context;

    public PinnedTls(Credentials own, Collection<X509Certificate> pinned) {
        try {
            char[] noPassword = new char[0];
            // Held only in memory, where PKCS12 would spend its slow key derivation for nothing.
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, noPassword);
            store.setKeyEntry("own", own.key(), noPassword, new Certificate[] {own.certificate()});
            KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
            keys.init(store, noPassword);
            context = SSLContext.getInstance("TLSv1.3");
            context.init(keys.getKeyManagers(), new TrustManager[] {new Pins(Set.copyOf(pinned))}, null);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("this JDK cannot set up TLS 1.3", e);
        }
    }

    public SSLEngine newEngine(boolean dialling) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(dialling);
        engine.setNeedClientAuth(true);
        engine.setEnabledProtocols(new String[] {"TLSv1.3"});
        return engine;
    }

    /** Whether the other side of a finished handshake proved that it holds this certificate's key. */
    public static boolean isFrom(SSLEngine engine, X509Certificate certificate) {
        try {
            return engine.getSession().getPeerCertificates()[0].equals(certificate);
        } catch (SSLPeerUnverifiedException e) {
            return false;
        }
    }

    private static final class Pins extends X509ExtendedTrustManager {
        private final Set<X509Certificate> pinned;

        Pins(Set<X509Certificate> pinned) {
            this.pinned = pinned;
        }

        private void check(X509Certificate[] chain) throws CertificateException {
            if (chain.length == 0 || !pinned.contains(chain[0])) {
                throw new CertificateException("its certificate is not the pinned one");
            }
            try {
                chain[0].checkValidity();
            } catch (CertificateException e) {
                throw new CertificateException("its certificate is expired or not yet valid", e);
            }
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            check(chain);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            check(chain);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            check(chain);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            check(chain);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            check(chain);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            check(chain);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
