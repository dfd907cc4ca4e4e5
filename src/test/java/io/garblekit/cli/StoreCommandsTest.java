package io.garblekit.cli;

import static io.garblekit.testing.Fixtures.BLOCK;
import static io.garblekit.testing.Fixtures.CIPHERTEXT;
import static io.garblekit.testing.Fixtures.KEY;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.channel.tls.Credentials;
import io.garblekit.store.Store;
import io.garblekit.store.StoreKey;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreCommandsTest {
    private static final String ALICE = " --input key=" + KEY;
    private static final String BOB = " --input block=" + BLOCK;

    @TempDir
    Path folder;

    @Test
    void aStoreOutlivesARenewedCertificateAndIsStatusFiveWhenEmpty() throws IOException {
        init("");
        as("alice", "run", ALICE).assertFailed(5, "there is no store");
        assertThat(both("preprocess --executions 3", "", "").output()).contains("prepared = 3");
        Credentials renewed = Credentials.generate("alice", Duration.ofDays(1));
        Files.delete(folder.resolve("alice.key"));
        Files.delete(folder.resolve("alice.crt"));
        renewed.write(folder.resolve("alice.key"), folder.resolve("alice.crt"));

        assertThat(both("run --executions 2", ALICE, BOB).output()).isEqualTo("ciphertext = " + CIPHERTEXT);
        assertThat(store("status").output()).contains("lindell-riva with bob: 1 executions", "bob: no failed check");
        assertThat(store("status --json").at("supplies")).contains("\"records\":1");
        as("alice", "run --executions 2", ALICE).assertFailed(5, "has 1 executions of this job, and 2 are needed");
        store("clear").output();
        as("alice", "run", ALICE).assertFailed(5, "has 0 executions");
    }

    @Test
    void legoRunsFromAStockAndItsFoundationAloneIsNoStock() {
        init("--protocol lego --circuit compare:8");
        both("preprocess --executions 1", "", "").output();
        both("run", " --input a=9", " --input b=8").output();
        as("alice", "run", " --input a=9").assertFailed(5, "has 0 executions");
        both("preprocess --stock 1000,100,100", "", "").output();
        assertThat(both("run", " --input a=9", " --input b=8").output()).isEqualTo("greater = 1");
        both("run --executions 500", " --input a=9", " --input b=8").assertFailed(5, "preprocess more");
    }

    @Test
    void aBanIsStatusFourUntilItIsLifted() {
        init("");
        store("create").output();
        try (Store store = Store.open(folder.resolve("alice"), StoreKey.read(folder.resolve("alice.store-key")))) {
            store.ban(List.of("bob"), "a test");
            as("alice", "run", ALICE).assertFailed(5, "is locked");
        }
        as("alice", "run", ALICE).assertFailed(4, "garblekit store lift --peer bob");
        as("alice", "preprocess --executions 1", "").assertFailed(4, "bob is banned");
        assertThat(store("status").output()).contains("BANNED");
        store("lift --peer eve").assertFailed(2, "does not know 'eve'");
        assertThat(store("lift --peer bob").output()).isEqualTo("bob is in good standing");
        as("alice", "run", ALICE).assertFailed(5, "has 0 executions");
    }

    @Test
    void aCopyIsStatusFiveUntilItIsAdoptedOrCleared() throws IOException {
        init("--circuit compare:8");
        both("preprocess --executions 3", "", "").output();
        String key = " --store-key " + folder.resolve("alice.store-key");
        Path moved = Fixtures.copyFolder(folder.resolve("alice"), folder.resolve("moved"));
        Path spare = Fixtures.copyFolder(folder.resolve("alice"), folder.resolve("spare"));
        String run = "run " + folder.resolve("job.toml") + " --party alice --input a=9" + key + " --store ";
        Ran.inProcess(run + moved).assertFailed(5, "garblekit store adopt " + moved);

        Ran.inProcess("store adopt " + moved + key).output();
        Both<Ran, Ran> both = Both.run(() -> Ran.inProcess(run + moved), () -> as("bob", "run", " --input b=8"));
        assertThat(both.second().get().output()).isEqualTo("greater = 1");

        Ran.inProcess("store clear " + spare + key).output();
        Ran.inProcess(run + spare).assertFailed(5, "has 0 executions");
        assertThat(Ran.inProcess("store status " + moved + key).output()).contains("2 executions");
    }

    @Test
    void aMissingKeyOrStoreIsNamedAndNeverReplaced() throws IOException {
        init("");
        store("create").output();
        store("create").assertFailed(2, "a store already");
        Path key = Files.move(folder.resolve("alice.store-key"), folder.resolve("elsewhere"));
        as("alice", "preprocess --executions 1", "").assertFailed(5, "--store-key");
        assertThat(store("status --store-key " + key).output()).isEqualTo("nothing is prepared");

        Files.move(key, folder.resolve("alice.store-key"));
        Files.move(folder.resolve("alice"), folder.resolve("unmounted"));
        as("alice", "serve", ALICE).assertFailed(5, "though its key is there");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            alice | preprocess                                | --executions must be at least 1
            alice | preprocess --stock 1,2,3                  | --stock is for lego
            alice | preprocess --executions 1 --protocol yao  | has no preprocessing to store
            alice | serve                                     | key
            bob   | serve --input block=%s                    | dial
            bob   | client --low 9 --high 10 --batch 5        | its high mark at least
            bob   | client --monitor nonsense                 | --monitor
            """)
    void mistakesAreRefusedBeforeAnyFileIsMade(String party, String command, String cause) {
        init("");
        as(party, command.replace("%s", BLOCK), "").assertFailed(2, cause);
        assertThat(folder.resolve(party)).doesNotExist();
    }

    private void init(String options) {
        Ran.inProcess("init " + folder + " --port " + Loopback.quietPort() + " " + options)
                .output();
    }

    private Ran store(String command) {
        return Ran.inProcess("store " + command + " " + folder.resolve("alice"));
    }

    private Ran as(String party, String command, String inputs) {
        return Ran.inProcess(command + " " + folder.resolve("job.toml") + " --party " + party + " --store "
                + folder.resolve(party) + inputs);
    }

    /** Bob's result; Alice must end alike. */
    private Ran both(String command, String alices, String bobs) {
        Both<Ran, Ran> both = Both.run(() -> as("alice", command, alices), () -> as("bob", command, bobs));
        assertThat(both.first().get().status())
                .as(both.first().get().err())
                .isEqualTo(both.second().get().status());
        return both.second().get();
    }
}
