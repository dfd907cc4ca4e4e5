package io.garblekit.store;

import static io.garblekit.store.Leases.lease;
import static io.garblekit.store.Leases.publish;
import static io.garblekit.store.Leases.spend;
import static io.garblekit.testing.Fixtures.flipBit;
import static io.garblekit.testing.Fixtures.soon;
import static io.garblekit.testing.Stores.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.security.BannedException;
import io.garblekit.security.PeerException;
import io.garblekit.store.peers.PeerAccount;
import io.garblekit.testing.Copies;
import io.garblekit.testing.OpenCuts;
import io.garblekit.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bans, hang-ups and budgets. A copy of an open store's folder is what a crash would leave. */
class PeerAccountTest {
    private static final StoreOptions THREE_HANG_UPS = StoreOptions.defaults().withHangUpLimit(3);

    @TempDir
    Path root;

    private Store store;
    private PeerAccount bob;

    @BeforeEach
    void open() {
        store = Store.openOrCreate(root.resolve("store"), KEY, THREE_HANG_UPS);
        bob = store.accountOf("bob");
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void aBanOutlastsACrashAndTakesOnlyThatPeersRecords() throws IOException {
        publish(lease(store), 0, 2, 8);
        publish(
                lease(
                        store,
                        new Binding("test", "other terms", List.of("carol"), List.of("ours", "hers"), ""),
                        LeaseKind.ALONE),
                0,
                2,
                8);
        byte[] batch = Files.readAllBytes(root.resolve("store/00000001.batch"));
        store.ban(List.of("bob"), "a check\nfailed");

        // As if the crash had come before the batch was removed.
        Files.write(root.resolve("store/00000001.batch"), batch);
        try (Store crashed = afterCrash()) {
            assertThatThrownBy(() -> crashed.requireNotBanned(List.of("bob")))
                    .isInstanceOf(BannedException.class)
                    .hasMessageContaining("a check?failed");
            crashed.requireNotBanned(List.of("carol"));
            crashed.lift("bob");
            crashed.requireNotBanned(List.of("bob"));
            assertThat(crashed.status().supplies())
                    .extracting(supply -> supply.binding().peers())
                    .containsExactly(List.of("carol"));
            assertThatThrownBy(() -> crashed.lift("bobby")).hasMessageContaining("it knows [bob, carol]");
        }
    }

    @Test
    void aDamagedOrMissingFileIsMadeAgainFromTheLedger() throws IOException {
        assertThat(bob.charge(10, 10)).isTrue();
        flipBit(root.resolve("store/bob.peer"), 20);
        assertThat(peerAfterCrash()).isEqualTo(new StoreStatus.Peer("bob", "", 0, 10));
        Files.delete(root.resolve("store/bob.peer"));
        store.ban(List.of("bob"), "a check failed");
        assertThat(peerAfterCrash().ban()).contains("a check failed");
    }

    @Test
    void aDamagedFileThatNoLedgerListsCountsAsABan() throws IOException {
        flipBit(root.resolve("store/bob.peer"), 20);
        flipBit(root.resolve("store/ledger"), 40);
        try (Store crashed = afterCrash()) {
            assertThatThrownBy(() -> crashed.requireNotBanned(List.of("bob")))
                    .hasMessageContaining("may have held a ban");
        }
    }

    @Test
    void aBanIsWrittenEvenByAThreadThatIsInterrupted() {
        Thread.currentThread().interrupt();
        store.ban(List.of("bob"), "a check failed");
        assertThat(Thread.interrupted()).isTrue();
        assertThat(peerAfterCrash().ban()).contains("a check failed");
    }

    @Test
    void aChallengeCountsOnTheDiskUntilItIsAnswered() {
        OpenCuts.during(
                bob.hangUps(), () -> assertThat(peerAfterCrash().hangUps()).isOne());
        assertThat(peerAfterCrash().hangUps()).isZero();
    }

    @Test
    void hangUpsBanAtTheLimitAndKeepTheRecords() {
        publish(lease(store), 0, 2, 8);
        for (int count = 0; count < 3; count++) {
            OpenCuts.during(bob.hangUps(), () -> {});
            assertThatThrownBy(() -> OpenCuts.during(bob.hangUps(), PeerAccountTest::hangUp))
                    .hasMessage("gone");
        }
        try (Store crashed = afterCrash()) {
            assertThatThrownBy(() -> crashed.requireNotBanned(List.of("bob")))
                    .hasMessageContaining("3 connections have ended");
            crashed.lift("bob");
            crashed.requireNotBanned(List.of("bob"));
            assertThat(spend(lease(crashed), 2)).containsExactly(0, 1);
        }
    }

    @Test
    void manyConnectionsAtOnceGetNoMoreTries() {
        AtomicInteger shown = new AtomicInteger();
        CompletableFuture<Void> giveUp = new CompletableFuture<>();
        List<CompletableFuture<Outcome<Object>>> connections = Stream.generate(() ->
                        Outcome.start(Executors.callable(() -> OpenCuts.during(bob.hangUps(), () -> {
                            shown.incrementAndGet();
                            giveUp.join();
                            hangUp();
                        }))))
                .limit(10)
                .toList();
        soon().during(Duration.ofMillis(200)).until(() -> shown.get() >= 3);
        giveUp.complete(null);
        assertThat(connections)
                .filteredOn(outcome -> outcome.join().failure() instanceof BannedException)
                .hasSize(7);
        assertThat(shown).hasValue(3);
    }

    @Test
    void aChallengeThatCannotGetItsTurnIsNeitherShownNorCounted() {
        Runnable fourth = () -> assertThatThrownBy(() -> OpenCuts.during(bob.hangUps(), PeerAccountTest::hangUp))
                .hasMessageContaining("try again later");
        OpenCuts.during(
                bob.hangUps(), () -> OpenCuts.during(bob.hangUps(), () -> OpenCuts.during(bob.hangUps(), fourth)));
        assertThat(peerAfterCrash().hangUps()).isZero();
    }

    @Test
    void aBudgetIsExactAfterAnOrderlyEndAndNeverRefundedByACrash() {
        assertThat(bob.charge(10, 170)).isTrue();
        assertThat(peerAfterCrash().executions()).isBetween(10L, 20L);
        close();
        open();
        assertThat(bob.charge(161, 170)).isFalse();
        assertThat(bob.charge(160, 170)).isTrue();
        store.lift("bob");
        store.clear();
        assertThat(bob.charge(1, 170)).isFalse();
    }

    private static void hangUp() {
        throw new PeerException("gone");
    }

    private Store afterCrash() {
        Path crashed = root.resolve("crashed");
        return Store.open(crashed, KEY, Copies.adopt(root.resolve("store"), crashed, THREE_HANG_UPS));
    }

    private StoreStatus.Peer peerAfterCrash() {
        try (Store crashed = afterCrash()) {
            return crashed.status().peers().get(0);
        }
    }
}
