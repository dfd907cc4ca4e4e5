package io.garblekit.store;

import static io.garblekit.store.Leases.BINDING;
import static io.garblekit.store.Leases.QUEUE;
import static io.garblekit.store.Leases.lease;
import static io.garblekit.store.Leases.publish;
import static io.garblekit.store.Leases.spend;
import static io.garblekit.testing.Fixtures.copyFolder;
import static io.garblekit.testing.Fixtures.filesIn;
import static io.garblekit.testing.Fixtures.flipBit;
import static io.garblekit.testing.Stores.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.memory.MemoryAccount;
import io.garblekit.primitive.Domain;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StoreException;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Outcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is on the disk, and what becomes of it after damage. */
class StoreFilesTest {
    @TempDir
    Path root;

    private Path folder;

    @BeforeEach
    void storeTwoBatches() {
        folder = root.resolve("store");
        try (Store store = Store.openOrCreate(folder, KEY)) {
            Lease lease = lease(store);
            publish(lease, 0, 3, 20_000);
            publish(lease, 3, 3, 20_000);
        }
    }

    @Test
    void filesAreTheOwnersAloneAndShowNoRecord() throws IOException {
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(filesIn(folder, ""))
                .extracting(file -> file.getFileName().toString().replaceAll(".*[.]witness", "witness"))
                .containsExactlyInAnyOrder(
                        "00000001.batch", "00000002.batch", "bob.peer", "guard", "ledger", "lock", "store", "witness");
        String secret = new String(Leases.contents(1, 20_000), 100, 16, StandardCharsets.ISO_8859_1);
        for (Path file : filesIn(folder, "")) {
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
            assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain(secret, "terms");
        }
    }

    @Test
    void anotherKeyOrFormatIsRefusedAndChangesNothing() throws IOException {
        assertThatThrownBy(() -> Store.open(folder, StoreKey.random()))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("not the key");
        Path header = folder.resolve("store");
        String text = Files.readString(header);
        Files.writeString(header, "garblekit store, format 3\nsomething new");
        assertThatThrownBy(() -> Store.open(folder, KEY)).hasMessageContaining("format 3");
        Files.writeString(header, "");
        assertThatThrownBy(() -> Store.open(folder, KEY)).hasMessageContaining("is damaged");
        Files.writeString(header, text);
        assertThat(spendAll()).containsExactly(0, 1, 2, 3, 4, 5);
    }

    @Test
    void aFolderIsOpenOnlyOnceAndNeverTakenOverOrInvented() {
        try (Store store = Store.open(folder, KEY)) {
            assertThatThrownBy(() -> Store.open(folder.resolve("../store"), KEY))
                    .hasMessageContaining("is locked");
            assertThat(Store.inspect(folder, KEY)).isEqualTo(store.status());
        }
        assertThatThrownBy(() -> Store.openOrCreate(root, KEY)).hasMessageContaining("holds other files");
        assertThatThrownBy(() -> Store.open(root.resolve("absent"), KEY)).hasMessageContaining("there is no store");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"salt, 0", "label's length, 32", "note's length, 39", "mark's nonce, 40", "mark, 53", "label, 80"})
    void aBatchWithADamagedFrontIsSetAsideAndTheOtherWorks(String part, int offset) throws IOException {
        flipBit(firstBatch(), offset);
        assertThat(Store.inspect(folder, KEY).damaged()).as(part).containsExactly("00000001.batch");
        assertThat(spendAll()).containsExactly(3, 4, 5);
        assertThat(Store.inspect(folder, KEY).damaged()).containsExactly("00000001.batch.damaged");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1_000, Integer.MAX_VALUE})
    void soIsOneThatNamesAnImpossibleLength(int length) throws IOException {
        byte[] bytes = Files.readAllBytes(firstBatch());
        Files.write(firstBatch(), ByteBuffer.wrap(bytes).putInt(32, length).array());
        assertThat(spendAll()).containsExactly(3, 4, 5);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 50, 30_000})
    void soIsOneThatIsCutShort(int length) throws IOException {
        Files.write(firstBatch(), Arrays.copyOf(Files.readAllBytes(firstBatch()), length));
        assertThat(spendAll()).containsExactly(3, 4, 5);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1 << 20})
    void aDamagedRecordIsAnErrorOnceAndTheOtherBatchWorks(long readAhead) throws IOException {
        flipBit(firstBatch(), -1);
        try (Store store = Store.open(folder, KEY, StoreOptions.defaults().withReadAhead(readAhead))) {
            Lease lease = lease(store);
            lease.keepReady(QUEUE);
            assertThatThrownBy(() -> spend(lease, 1))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("00000001.batch is damaged");
        }
        assertThat(spendAll()).containsExactly(3, 4, 5);
    }

    @Test
    void aCopyUnderAnotherNameDoesNotDoubleItsRecords() throws IOException {
        Files.copy(firstBatch(), folder.resolve("00000007.batch"));
        assertThat(spendAll()).containsExactly(0, 1, 2, 3, 4, 5);
    }

    @Test
    void aBatchOfAnotherStoreUnderTheSameKeyDoesNotOpen() throws IOException {
        Path other = root.resolve("other");
        Store.openOrCreate(other, KEY).close();
        Files.copy(firstBatch(), other.resolve("00000001.batch"));
        assertThat(Store.inspect(other, KEY).supplies()).isEmpty();
    }

    @Test
    void aBatchThatVanishesNeverLetsTheNextTakeItsPlaceUnnoticed() throws IOException {
        try (Store store = Store.open(folder, KEY)) {
            Lease lease = lease(store);
            Files.delete(firstBatch());
            assertThatThrownBy(() -> spend(lease, 1)).hasMessageContaining("damaged or missing");
            assertThatThrownBy(() -> spend(lease, 1)).hasMessageContaining("was removed or damaged");
            lease.catchUpWith(lease.positions());
            assertThat(spend(lease, 1)).containsExactly(4);
        }
    }

    @Test
    void aBatchThatCannotBeFinishedLeavesNothingEvenAfterACrash() throws IOException {
        Path crashed = root.resolve("crashed");
        Runnable crash = () -> {
            Outcome.of(() -> copyFolder(folder, crashed)).get();
            throw new StoreException("no space");
        };
        try (Store store = Store.open(folder, KEY);
                Lease lease = store.lease(
                        BINDING,
                        LeaseKind.ALONE,
                        new Lease.Holder(Domain.of("test"), MemoryAccount.withoutWaiting(), crash, () -> {}))) {
            assertThatThrownBy(() -> publish(lease, 6, 3, 20_000)).hasMessage("no space");
            assertThat(filesIn(folder, ".partial")).isEmpty();
            assertThat(lease.available(QUEUE)).isEqualTo(6);
        }
        assertThat(filesIn(crashed, ".partial")).hasSize(1);
        copyFolder(crashed, folder);
        assertThat(spendAll()).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(filesIn(folder, ".partial")).isEmpty();
    }

    @Test
    void aBatchBeyondTheDiskIsRefusedAtOnce() {
        try (Store store = Store.open(folder, KEY, StoreOptions.defaults().withMemory(0))) {
            assertThatThrownBy(() -> lease(store).requireRoom(1L << 60, 0))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("MB left");
        }
    }

    @Test
    void aKeyComesFromAFileAsPeopleSaveItOrFromAKeyStore() throws Exception {
        Path file = root.resolve("key");
        Store.openOrCreate(root.resolve("new"), StoreKey.generate(file)).close();
        assertThatThrownBy(() -> StoreKey.generate(file)).isInstanceOf(InvalidInputException.class);
        Files.writeString(file, "\uFEFF" + Files.readString(file).strip().toUpperCase(Locale.ROOT) + " \r\n");
        Store.open(root.resolve("new"), StoreKey.read(file)).close();
        Files.writeString(file, Fixtures.KEY);
        assertThatThrownBy(() -> StoreKey.read(file))
                .hasMessageContaining("64 hex digits")
                .hasMessageNotContaining(Fixtures.KEY);

        char[] password = "password".toCharArray();
        KeyStore keys = KeyStore.getInstance("PKCS12");
        keys.load(null, null);
        keys.setKeyEntry("store", new SecretKeySpec(Fixtures.hex(Fixtures.KEY), "AES"), password, null);
        assertThat(Store.inspect(folder, StoreKey.from(keys, "store", password)).supplies())
                .hasSize(1);
        assertThatThrownBy(() -> StoreKey.from(keys, "store", "wrong".toCharArray()))
                .hasMessageContaining("password");
        assertThatThrownBy(() -> StoreKey.from(keys, "other", password)).hasMessageContaining("no secret key");
        assertThatThrownBy(() -> StoreKey.of(new SecretKeySpec(new byte[8], "DES")))
                .hasMessageContaining("128 bits");
    }

    private Path firstBatch() {
        return folder.resolve("00000001.batch");
    }

    private List<Integer> spendAll() {
        try (Store store = Store.open(folder, KEY)) {
            Lease lease = lease(store);
            return spend(lease, lease.available(QUEUE));
        }
    }
}
