package io.garblekit.store;

import static io.garblekit.store.Leases.lease;
import static io.garblekit.store.Leases.publish;
import static io.garblekit.testing.Fixtures.copyFolder;
import static io.garblekit.testing.Fixtures.filesIn;
import static io.garblekit.testing.Fixtures.soon;
import static io.garblekit.testing.Stores.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StoreException;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Stores;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator does to a store, whether or not something else has it open. */
class StoreMaintenanceTest {
    private static final StoreKey NEXT_KEY = StoreKey.random();

    @TempDir
    Path root;

    private Path folder;
    private Store store;
    private StoreMaintenance operator;

    @BeforeEach
    void open() {
        folder = root.resolve("store");
        store = Store.openOrCreate(folder, KEY);
        operator = new StoreMaintenance(folder, KEY, StoreOptions.defaults());
        publish(lease(store), 0, 2, 8);
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void theProcessThatHasTheStoreOpenClearsAndLifts() {
        operator.clear("bob");
        assertThat(store.status().supplies()).isEmpty();
        publish(lease(store), 0, 2, 8);
        operator.clear();
        assertThat(store.status().supplies()).isEmpty();

        store.ban(List.of("bob"), "a check failed");
        operator.lift("bob");
        assertThat(store.accountOf("bob").isBanned()).isFalse();
        assertThatThrownBy(() -> operator.lift("eve"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("does not know 'eve'");
        assertThat(filesIn(folder, ".request")).isEmpty();
        assertThat(filesIn(folder, ".answer")).isEmpty();
    }

    @Test
    void aRequestThatNobodyTakesIsCarriedOutOnceTheStoreIsFree() throws IOException {
        store.close();
        CompletableFuture<Outcome<Object>> clearing;
        StoreLock silentOwner = StoreLock.take(folder);
        try (silentOwner) {
            clearing = Outcome.start(Executors.callable(() -> operator.clear()));
            soon().until(() -> !filesIn(folder, ".request").isEmpty());
        }
        clearing.join().get();
        assertThat(filesIn(folder, ".batch")).isEmpty();
    }

    @Test
    void aRequestWithoutTheKeyOrFromBeforeTheOpeningLiftsNothing() throws IOException {
        store.ban(List.of("bob"), "a check failed");
        byte[] lift = "LIFT bob".getBytes(StandardCharsets.UTF_8);
        new SealedFile(folder.resolve("forged.request"), StoreKey.random(), "forged.request").write(lift);
        soon().until(() -> filesIn(folder, ".request").isEmpty());
        store.close();
        new SealedFile(
                        folder.resolve("old.request"),
                        StoreFolder.open(folder, Stores.KEY).key(),
                        "old.request")
                .write(lift);
        store = Store.open(folder, KEY);
        soon().during(OperatorRequests.INTERVAL.plus(Duration.ofMillis(250)))
                .until(() -> store.accountOf("bob").isBanned());
    }

    @Test
    void whatRootWritesStaysTheStoreUsers() throws IOException {
        assumeTrue(Files.getAttribute(folder, "unix:uid").equals(0), "only root can give files away");
        store.close();
        Files.setAttribute(folder, "unix:uid", 12_345);
        operator.clear();
        assertThat(Files.getAttribute(folder.resolve("ledger"), "unix:uid")).isEqualTo(12_345);
    }

    @Test
    void aNewKeyKeepsBansAndBudgetsAndOpensNoOldBatch() throws IOException {
        byte[] batch = Files.readAllBytes(folder.resolve("00000001.batch"));
        store.accountOf("bob").charge(5, 5);
        store.ban(List.of("carol"), "a check failed");
        List<StoreStatus.Peer> peers = store.status().peers();
        store.replaceKey(NEXT_KEY, () -> {});
        store.close();

        assertThatThrownBy(() -> Store.open(folder, KEY)).hasMessageContaining("not the key");
        Files.write(folder.resolve("00000001.batch"), batch);
        store = Store.open(folder, NEXT_KEY);
        assertThat(store.status()).isEqualTo(new StoreStatus(List.of(), peers, List.of("00000001.batch.damaged")));
    }

    @Test
    void afterACrashWhileTheKeyIsSavedEitherKeyOpensTheStoreAndThenThatOneAlone() throws IOException {
        store.accountOf("bob").charge(5, 5);
        assertThatThrownBy(() -> store.replaceKey(NEXT_KEY, () -> {
                    throw new StoreException("crashed");
                }))
                .hasMessage("crashed");
        store.close();
        Path crashed = copyFolder(folder, root.resolve("crashed"));
        for (List<StoreKey> keys : List.of(List.of(KEY, NEXT_KEY), List.of(NEXT_KEY, KEY))) {
            copyFolder(crashed, folder);
            try (Store opened = Store.open(folder, keys.get(0))) {
                assertThat(opened.status().peers()).containsExactly(new StoreStatus.Peer("bob", "", 0, 5));
            }
            assertThatThrownBy(() -> Store.open(folder, keys.get(1))).hasMessageContaining("not the key");
        }
    }
}
