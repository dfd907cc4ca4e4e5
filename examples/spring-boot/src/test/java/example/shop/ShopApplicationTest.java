package example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.netty.NettyNetwork;
import io.garblekit.channel.tls.Credentials;
import io.garblekit.service.Pool;
import io.garblekit.service.Server;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class ShopApplicationTest {
    // FIPS 197, appendix C.1.
    private static final Values KEY = Values.of("key", HexFormat.of().parseHex("000102030405060708090a0b0c0d0e0f"));
    private static final String BLOCK = "00112233445566778899aabbccddeeff";
    private static final String CIPHERTEXT = "69c4e0d86a7b0430d8cdb78070b4c55a\n";
    private static final Duration LONG = Duration.ofMinutes(1);

    private final HttpClient http = HttpClient.newHttpClient();
    private final Credentials bankId = Credentials.generate("bank", Duration.ofDays(1));
    private final Credentials shopId = Credentials.generate("shop", Duration.ofDays(1));
    private String base = "";

    @Test
    void itAnswersReportsAndStopsWithoutLosingARequest(@TempDir Path folder) {
        try (Store store = Store.openOrCreate(folder.resolve("bank"), StoreKey.random());
                NettyNetwork network = NettyNetwork.builder("bank")
                        .tls(bankId)
                        .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .accept("shop", shopId.certificate())
                        .start();
                ConfigurableApplicationContext shop =
                        startShop(folder, network.address().getPort())) {
            Server.Builder bank = Server.builder(
                            "bank", network, PartyOptions.defaults().withStore(store))
                    .serve(ShopApplication.JOB, KEY);
            Pool pool = shop.getBean(Pool.class);
            assertThat(get("/actuator/health/readiness").statusCode()).isEqualTo(503);
            assertThat(get("/actuator/health/liveness").statusCode()).isEqualTo(200);

            try (Server serving = bank.start()) {
                await().atMost(LONG)
                        .until(() -> get("/actuator/health/readiness").statusCode() == 200);
                assertThat(encrypt(BLOCK).join().body()).isEqualTo(CIPHERTEXT);
                assertThat(encrypt("no block").join().statusCode()).isEqualTo(400);
                assertThat(serving.clients().get(0).failures()).isZero();
                assertThat(get("/actuator/metrics/garblekit.pool.latency").body())
                        .contains("\"COUNT\",\"value\":1.0");
                assertThat(get("/actuator/metrics/garblekit.certificate.expiry.seconds")
                                .body())
                        .contains("bank", "shop");
            }

            // This request waits for the bank, which comes back only once the shop has begun to stop.
            await().atMost(LONG).until(() -> !pool.status().connected());
            CompletableFuture<HttpResponse<String>> last = encrypt(BLOCK);
            await().atMost(LONG).until(() -> pool.status().waiting() == 1);
            CompletableFuture<Void> stopped = CompletableFuture.runAsync(shop::close);
            await().atMost(LONG)
                    .until(() -> encrypt("no block")
                            .handle((reply, failure) -> failure != null || reply.statusCode() != 400)
                            .join());
            try (Server serving = bank.start()) {
                assertThat(last.join().body()).isEqualTo(CIPHERTEXT);
                stopped.join();
                assertThat(serving.clients().get(0).executions()).isOne();
            }
            assertThat(store.status().peers()).allMatch(peer -> peer.ban().isEmpty());
        }
    }

    private ConfigurableApplicationContext startShop(Path folder, int bankPort) {
        bankId.write(folder.resolve("bank.key"), folder.resolve("bank.crt"));
        shopId.write(folder.resolve("shop.key"), folder.resolve("shop.crt"));
        StoreKey.generate(folder.resolve("store-key"));
        ConfigurableApplicationContext shop = SpringApplication.run(
                ShopApplication.class,
                "--server.port=0",
                "--shop.bank-port=" + bankPort,
                "--shop.bank-certificate=" + folder.resolve("bank.crt"),
                "--shop.certificate=" + folder.resolve("shop.crt"),
                "--shop.key=" + folder.resolve("shop.key"),
                "--shop.store=" + folder.resolve("shop"),
                "--shop.store-key=" + folder.resolve("store-key"));
        base = "http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port");
        return shop;
    }

    private HttpResponse<String> get(String path) {
        return send(HttpRequest.newBuilder(URI.create(base + path))).join();
    }

    private CompletableFuture<HttpResponse<String>> encrypt(String block) {
        return send(HttpRequest.newBuilder(URI.create(base + "/encrypt"))
                .header("Content-Type", "text/plain")
                .POST(HttpRequest.BodyPublishers.ofString(block)));
    }

    private CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
