package io.garblekit.channel.netty;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.tls.Credentials;
import io.garblekit.channel.tls.PeerIdentity;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalLogTest {
    private static final Duration DAY = Duration.ofDays(1);
    private static final Credentials BANK = Credentials.generate("bank", DAY);
    private static final Credentials SHOP = Credentials.generate("shop", DAY);

    private final PrintStream standardError = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    @BeforeEach
    void captureTheLog() {
        System.setErr(new PrintStream(log, true, UTF_8));
    }

    @AfterEach
    void releaseTheLog() {
        System.setErr(standardError);
    }

    /** A peer that is known by name makes the listener use the JDK's TLS, and not BoringSSL. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStrangersCertificateIsLoggedAsText(boolean pinned) {
        Credentials stranger = Credentials.generate("eve\"\n[main] ERROR \033[2J" + "!".repeat(30), DAY);
        PeerIdentity shop = pinned
                ? PeerIdentity.pinned(SHOP.certificate())
                : PeerIdentity.named("shop.test", List.of(SHOP.certificate()));
        try (NettyNetwork bank = bank().accept("shop", shop).start()) {
            assertTurnedAway(bank, stranger);
            assertThat(awaitLines(1).get(0))
                    .contains("WARN", "Turned away 127.0.0.1:", stranger.fingerprint(), "CN=eve")
                    .endsWith(pinned ? "its certificate is not the pinned one" : "its certificate is not for shop.test")
                    .matches("[ -~]{1,600}");
        }
    }

    @Test
    void soIsAKnownCertificateUnderAnotherName() {
        Credentials auditor = Credentials.generate("auditor", DAY);
        try (NettyNetwork bank = bank().accept("shop", SHOP.certificate())
                .accept("auditor", auditor.certificate())
                .start()) {
            assertTurnedAway(bank, auditor);
            assertThat(awaitLines(1).get(0)).contains(auditor.fingerprint(), "\"CN=auditor\"", "it calls itself shop");
        }
    }

    @Test
    void aClientThatKeepsTryingIsLoggedOnceAndHidesNoOther() {
        Credentials expired = Credentials.generate("shop", Duration.ofHours(-1));
        try (NettyNetwork bank = bank().accept("shop", expired.certificate()).start()) {
            for (int i = 0; i < 2 * RefusalLog.LINES_PER_PERIOD; i++) {
                assertTurnedAway(bank, expired);
            }
            assertTurnedAway(bank, SHOP);
            List<String> lines = awaitLines(2);
            assertThat(lines.get(0)).contains(expired.fingerprint(), "expired");
            assertThat(lines.get(1)).contains(SHOP.fingerprint(), "19 earlier refusals were not logged");
        }
    }

    @Test
    void aFloodOfCertificatesTakesAFewLinesEachMinute() {
        List<String> lines = new ArrayList<>();
        AtomicLong now = new AtomicLong();
        RefusalLog refusals = new RefusalLog(lines::add, now::get);
        for (int i = 0; i < 1000; i++) {
            refusals.note("there", "certificate " + i, "unknown");
        }
        assertThat(lines).hasSize(10);

        now.set(RefusalLog.PERIOD.toNanos());
        refusals.note("there", "certificate 0", "unknown");
        assertThat(lines)
                .hasSize(11)
                .last()
                .isEqualTo("Turned away there with certificate 0: unknown (990 earlier refusals were not logged)");
    }

    private static NettyNetwork.Builder bank() {
        return NettyNetwork.builder("bank")
                .tls(BANK)
                .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    private static void assertTurnedAway(NettyNetwork bank, Credentials credentials) {
        try (NettyNetwork shop = NettyNetwork.builder("shop")
                .tls(credentials)
                .dial("bank", bank.address(), BANK.certificate())
                .start()) {
            assertThatThrownBy(() -> shop.connect("shop", "bank")).isInstanceOf(PeerException.class);
        }
    }

    private List<String> awaitLines(int count) {
        return Fixtures.soon()
                .until(
                        () -> log.toString(UTF_8)
                                .lines()
                                .filter(line -> line.contains("Turned away"))
                                .toList(),
                        lines -> lines.size() == count);
    }
}
