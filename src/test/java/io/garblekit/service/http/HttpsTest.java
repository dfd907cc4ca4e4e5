package io.garblekit.service.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.tls.Credentials;
import io.garblekit.channel.tls.PemFiles;
import io.garblekit.channel.tls.Reloading;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.OpenSsl;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {OpenSsl.P256, "ED25519"})
    void aChainInAnyOrderIsServedAndARenewalIsTakenUp(String nextAlgorithm) throws Exception {
        OpenSsl openssl = new OpenSsl(folder);
        openssl.selfSigned("root", OpenSsl.P256);
        openssl.issue("issuing", "root");
        openssl.issue("front", "issuing", "subjectAltName=DNS:localhost");
        openssl.selfSigned("next", nextAlgorithm);
        Path key = folder.resolve("front.key");
        Path chain = openssl.join("chain.crt", "issuing.crt", "front.crt");
        try (HttpServer server = HttpServer.start(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Reloading.of(() -> Credentials.read(key, chain), List.of(key, chain)),
                call -> CompletableFuture.completedFuture(Reply.text(200, "served")))) {
            assertThat(askTrusting("root.crt", server)).endsWith("served\n");
            openssl.join("front.key", "next.key");
            openssl.join("chain.crt", "next.crt");
            Fixtures.soon()
                    .ignoreExceptions()
                    .until(() -> askTrusting("next.crt", server).endsWith("served\n"));
        }
    }

    /** The caller shuts its direction after the request. */
    private String askTrusting(String certificate, HttpServer server) throws Exception {
        KeyStore roots = KeyStore.getInstance("PKCS12");
        roots.load(null, null);
        roots.setCertificateEntry("root", PemFiles.readCertificate(folder.resolve(certificate)));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(roots);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        try (SSLSocket socket = (SSLSocket) context.getSocketFactory()
                .createSocket(InetAddress.getLoopbackAddress(), server.address().getPort())) {
            socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(US_ASCII));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), US_ASCII);
        }
    }
}
