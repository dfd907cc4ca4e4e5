package io.garblekit.service.credentials;

import static io.garblekit.testing.Fixtures.filesIn;
import static io.garblekit.testing.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.config.JobConfig;
import io.garblekit.config.Settings;
import io.garblekit.service.monitor.Meters;
import io.garblekit.service.monitor.Monitor;
import io.garblekit.store.Store;
import io.garblekit.testing.Both;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Http;
import io.garblekit.testing.Match;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Promtool;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CredentialServiceTest {
    private static final byte[] HASH = Fixtures.hex(Fixtures.BLOCK);
    private static final String BODY = "{\"user\":\"ada\",\"hash\":\"00\"}";

    private Deployment service;

    @BeforeEach
    void makeFiles(@TempDir Path folder) {
        service = new Deployment(folder);
    }

    @AfterEach
    void stop() {
        service.close();
    }

    @Test
    void ciphertextsAreTheJdksAndRowsCannotBeSwapped() {
        service.startAll();
        for (String user : List.of("ada", "Zoë \"\\\n😀", "x".repeat(2000))) {
            for (int length : List.of(1, 16, 60, 4000)) {
                byte[] hash = new Coins(length).bytes(length);
                assertThat(service.client.encrypt(user, hash)).isEqualTo(service.expected(user, hash));
            }
        }
        byte[] stored = service.client.encrypt("ada", HASH);
        assertThat(service.client.verify("ada", HASH, stored)).isTrue();
        assertThat(service.client.verify("eve", HASH, stored)).isFalse();
        assertThat(service.client.verify("ada", new byte[16], stored)).isFalse();
        assertThat(service.client.encrypt("ab", new byte[] {'c'}))
                .isNotEqualTo(service.client.encrypt("a", new byte[] {'b', 'c'}));
    }

    @Test
    void aRefreshChangesSharesAndPoolsButNoCiphertext() {
        service.startAll();
        service.assertEncryptsSoon();
        byte[] old = Share.read(service.shareOf("alice")).exportSecret();
        Deployment.KEY_SERVERS.forEach(service.hosts::stop);
        Both<Share, Share> fresh = service.refresh();
        assertThat(fresh.first().get().epoch())
                .startsWith("1-")
                .isEqualTo(fresh.second().get().epoch());
        assertThat(fresh.first().get().exportSecret()).isNotEqualTo(old);
        assertThat(service.hosts.stores.statusOf("alice").supplies()).isEmpty();
        List<Path> frontsOldPool = filesIn(service.hosts.stores.folderOf("carol"), ".batch");

        Deployment.KEY_SERVERS.forEach(service::start);
        service.assertEncryptsSoon();
        assertThat(frontsOldPool).isNotEmpty().noneMatch(Files::exists);
    }

    @Test
    void itRecoversByItselfWhenAnyOneServerIsRestarted() {
        service.startAll();
        for (String party : Match.NAMES) {
            service.hosts.stop(party);
            assertThatThrownBy(() -> service.client.encrypt("ada", HASH))
                    .isInstanceOfSatisfying(
                            CredentialServiceException.class,
                            refusal -> assertThat(refusal.status()).isEqualTo(party.equals("carol") ? 0 : 503));
            service.start(party);
            service.assertEncryptsSoon();
        }
    }

    @Test
    void aWrongShareIsCaughtBeforeAnyCiphertextIsReturned() throws IOException {
        service.startAll();
        service.hosts.stop("bob");
        Files.delete(service.shareOf("bob"));
        Share.generate(service.shareOf("bob"));
        service.start("bob");
        soon().until(() -> {
            assertThat(post("/v1/encrypt", BODY).statusCode()).isEqualTo(503);
            return service.front.pool().failure().isPresent();
        });
        assertThat(service.hosts.standing("carol", "bob").ban()).contains("wrong share");
        assertThat(service.front.isReady()).isFalse();
    }

    @Test
    void callersMustAuthenticateAndMistakesAreNamedWithoutBeingQuoted() {
        service.startAll();
        for (String authorization :
                List.of("Bearer " + "0".repeat(64), "Basic " + service.token, service.token, "Bearer")) {
            assertThat(Http.post(service.port, "/v1/encrypt", authorization, BODY)
                            .statusCode())
                    .isEqualTo(401);
        }
        for (String body : List.of(
                "",
                "[]",
                "{\"user\":\"ada\"}",
                BODY + "{}",
                BODY.replace("00", "0"),
                BODY.replace("00", "SECRET"),
                BODY.replace("00", ""),
                BODY.replace("\"00\"", "11"),
                BODY.replace("ada", ""),
                BODY.replace("ada", "\\ud800"),
                BODY.replace("}", ",\"user\":\"eve\"}"),
                BODY.replace("}", ",\"SECRET\":\"\"}"))) {
            HttpResponse<String> reply = post("/v1/encrypt", body);
            assertThat(reply.statusCode()).as(body).isEqualTo(400);
            assertThat(JsonParser.parseString(reply.body())
                            .getAsJsonObject()
                            .get("error")
                            .getAsString())
                    .doesNotContain("SECRET");
        }
        assertThat(post("/v1/verify", BODY.replace("}", ",\"ciphertext\":\"00\"}"))
                        .body())
                .contains("16 bytes");
        assertThat(post("/v1/encrypt", BODY.replace("ada", "x".repeat(17_000))).statusCode())
                .isEqualTo(413);
        assertThat(post("/v1/decrypt", BODY).statusCode()).isEqualTo(404);
        assertThat(Http.get(service.port, "/v1/encrypt").statusCode()).isEqualTo(405);
        assertThat(service.front.pool().status().executions())
                .as("only the first key check")
                .isOne();
        assertThat(post("/v1/encrypt", "\uFEFF " + BODY.replace("00", "AB") + "\r\n")
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void theDescriptionNamesTheRoutesAndTheirStatuses() {
        service.start("carol");
        JsonObject paths = JsonParser.parseString(
                        Http.get(service.port, "/openapi.json").body())
                .getAsJsonObject()
                .getAsJsonObject("paths");
        for (String route : List.of(Routes.ENCRYPT, Routes.VERIFY)) {
            assertThat(paths.getAsJsonObject(route)
                            .getAsJsonObject("post")
                            .getAsJsonObject("responses")
                            .keySet())
                    .containsExactlyInAnyOrder("200", "400", "401", "413", "429", "503");
        }
    }

    @Test
    void aCallerBeyondItsRateGets429() {
        service.adjust = front -> front.rate(1);
        service.start("carol");
        HttpResponse<String> reply = soon().until(() -> post("/v1/encrypt", BODY), each -> each.statusCode() != 503);
        assertThat(reply.statusCode()).isEqualTo(429);
        assertThat(reply.headers().firstValue("Retry-After")).contains("1");
    }

    @Test
    void theKeyServersOwnRateHoldsBackAFrontThatHasNone() {
        service.limits = service.limits.withRate(2);
        service.startAll();
        List<CompletableFuture<Outcome<Integer>>> calls = Stream.generate(
                        () -> Outcome.start(() -> post("/v1/encrypt", BODY).statusCode()))
                .limit(20)
                .toList();
        assertThat(calls).extracting(call -> call.join().get()).contains(503).isSubsetOf(200, 503);
    }

    @Test
    void metricsAndReadinessAreOffered() {
        service.start("carol");
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        List<MeterBinder> meters =
                List.of(service.front.meters(), Meters.of(service.hosts.storeOf("carol"), Deployment.KEY_SERVERS));
        try (Monitor monitor = Monitor.start(anyPort, service.front::isReady, meters)) {
            int port = monitor.address().getPort();
            assertThat(Stream.of("/healthz", "/readyz", "/other")
                            .map(path -> Http.get(port, path).statusCode()))
                    .containsExactly(200, 503, 404);
            Deployment.KEY_SERVERS.forEach(service::start);
            soon().until(() -> Http.get(port, "/readyz").statusCode() == 200);
            service.client.encrypt("ada", HASH);
            System.gc();
            assertThat(Http.get(port, "/metrics").body())
                    .contains(
                            "garblekit_pool_executions_total 2.0",
                            "garblekit_pool_latency_seconds_count 2",
                            "garblekit_http_replies_total{status=\"200\"} 1.0",
                            "garblekit_peer_cheated{peer=\"bob\"} 0.0")
                    .doesNotContain("ada\"", Fixtures.BLOCK, service.token)
                    .satisfies(Promtool::assertAccepts);
        }
    }

    @Test
    void beyondLoopbackItNeedsTlsAndOnlyItsOwnJobIsServed() {
        try (Store store = service.hosts.stores.open("carol");
                Network network = new InMemoryNetwork()) {
            PartyOptions options = PartyOptions.defaults().withStore(store);
            Path folder = service.shareOf("alice").getParent();
            Front.Builder exposed =
                    Front.builder(Deployment.JOB, network, options).listen(new InetSocketAddress(0));
            assertThatThrownBy(() -> exposed.start(
                            KeyCheck.readOrLearn(folder.resolve("check")), Callers.read(folder.resolve("callers"))))
                    .hasMessageContaining("in the clear");
            Job leaky = JobConfig.job(Settings.forParties(List.of())
                    .withDefault("protocol", "three-party")
                    .withDefault("circuit", CredentialJob.CIRCUIT)
                    .withDefault("outputs.ciphertext", "public"));
            assertThatThrownBy(() -> Front.builder(leaky, network, options))
                    .hasMessageContaining("not the credential service's job");
        }
    }

    @Test
    void itSpeaksHttps(@TempDir Path folder) throws Exception {
        Credentials identity = Credentials.generate("localhost", Duration.ofDays(1));
        identity.write(folder.resolve("key"), folder.resolve("certificate"));
        service.adjust = front -> front.tls(folder.resolve("certificate"), folder.resolve("key"));
        service.startAll();

        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry("front", identity.certificate());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        CredentialClient client = new CredentialClient(
                URI.create("https://localhost:" + service.port),
                service.token,
                HttpClient.newBuilder().sslContext(tls).build());
        assertThat(client.encrypt("ada", HASH)).isEqualTo(service.expected("ada", HASH));
        assertThatThrownBy(() -> service.client.encrypt("ada", HASH)).hasMessageContaining("no answer");
    }

    private HttpResponse<String> post(String path, String body) {
        return Http.post(service.port, path, "Bearer " + service.token, body);
    }
}
