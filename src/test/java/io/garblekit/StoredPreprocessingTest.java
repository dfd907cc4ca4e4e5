package io.garblekit;

import static io.garblekit.testing.Fixtures.copyFolder;
import static io.garblekit.testing.Fixtures.filesIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.circuit.library.Circuits;
import io.garblekit.protocol.Stock;
import io.garblekit.security.StoreException;
import io.garblekit.store.StoreOptions;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Stores;
import io.garblekit.testing.Sums;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Honest parties with stores, restarted between all meetings. */
class StoredPreprocessingTest {
    @TempDir
    Path root;

    private Stores stores;

    @BeforeEach
    void makeDepots() {
        stores = new Stores(root);
    }

    static List<String> protocols() {
        return Sums.STORING;
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void whatIsPreparedIsUsedAfterRestartsAndThenNothingIsMadeAfresh(String protocol) {
        Job job = Sums.job(protocol);
        assertThat(stores.succeed(job, party -> party.preprocess(2))).isEqualTo(2);
        assertThat(stores.succeed(job, party -> party.preprocess(3))).isEqualTo(5);
        assertThat(job.preparedIn(stores.statusOf("alice"), "alice")).isEqualTo(5);
        assertThat(stores.succeed(job, party -> Sums.add(job, party, 7))).isEqualTo(4);
        assertThat(stores.succeed(job, party -> {
                    int role = job.parties().indexOf(party.name());
                    Values inputs = role == Sums.lastRole(job) ? Sums.number(job, 9) : Sums.fixed(role);
                    assertThatThrownBy(() -> party.computeAll(Collections.nCopies(500, inputs)))
                            .isInstanceOf(StoreException.class);
                    List<Outputs> results = party.computeAll(Collections.nCopies(4, inputs));
                    assertThat(party.report().phases().get("offline").bytesSent())
                            .isZero();
                    if (role == Sums.lastRole(job)) {
                        assertThat(results).hasSize(4).allSatisfy(outputs -> Sums.check(job, 9, outputs));
                    }
                }))
                .isZero();
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void aBatchIsMadeAndUsedWithNoRecordInMemory(String protocol) {
        Job job = Sums.job(protocol);
        stores.options = StoreOptions.defaults().withMemory(0).withReadAhead(0);
        stores.succeed(job, party -> party.preprocess(3));
        assertThat(stores.succeed(job, party -> Sums.add(job, party, 65_000))).isEqualTo(2);
    }

    @Test
    void legosStockIsBuiltIntoACircuitThatIsChosenAfterARestart() {
        Job sums = Sums.job("lego");
        stores.succeed(sums, party -> party.partnership().addStock(new Stock(4096, 256, 128)));
        Job other = Job.builder()
                .protocol(Protocols.lego())
                .circuit(Circuits.compare(8))
                .parties("alice", "bob")
                .input("a", "alice")
                .input("b", "bob")
                .output("greater", "bob")
                .build();
        List<Outcome<Outputs>> outcomes = stores.meet(other, party -> {
            Outputs outputs = party.compute(party.name().equals("alice") ? Values.of("a", 9) : Values.of("b", 8));
            assertThat(party.report().phases().get("independent").bytesSent()).isZero();
            return outputs;
        });
        assertThat(outcomes.get(1).get().number("greater")).isOne();
        stores.succeed(sums, party -> Sums.add(sums, party, 1));
    }

    @Test
    void aStockWithoutItsFoundationIsNotUsedUnderANewOne() throws IOException {
        Job job = Sums.job("lego");
        stores.succeed(job, party -> party.preprocess(2));
        Files.delete(filesIn(stores.folderOf("bob"), ".batch").get(0));
        assertThat(stores.succeed(
                        job, party -> assertThat(party.partnership().stock()).isEqualTo(Stock.NONE)))
                .isZero();
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void aFolderThatIsRolledBackOnAnySideIsSkippedPast(String protocol) throws IOException {
        Job job = Sums.job(protocol);
        int left = stores.succeed(job, party -> party.preprocess(10));
        for (String party : job.parties()) {
            Path backup = copyFolder(stores.folderOf(party), root.resolve("backup"));
            stores.succeed(job, each -> Sums.add(job, each, 1));
            stores.forceBack(party, backup);
            assertThat(job.preparedIn(stores.statusOf(party), party)).isEqualTo(left);
            left -= 2;
            assertThat(stores.succeed(job, each -> Sums.add(job, each, 2))).isEqualTo(left);
        }
        stores.assertNobodyIsBanned(job);
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void storesThatAreAllRestoredGiveOnlyWhatWasLeft(String protocol) throws IOException {
        Job job = Sums.job(protocol);
        stores.succeed(job, party -> party.preprocess(3));
        for (String party : job.parties()) {
            copyFolder(stores.folderOf(party), root.resolve("backup of " + party));
        }
        for (int left = 2; left >= 0; left--) {
            assertThat(stores.succeed(job, party -> Sums.add(job, party, 1))).isEqualTo(left);
            for (String party : job.parties()) {
                copyFolder(root.resolve("backup of " + party), stores.folderOf(party));
            }
            assertThat(stores.succeed(job, party -> {})).isEqualTo(left);
        }
        stores.assertNobodyIsBanned(job);
    }

    @ParameterizedTest
    @MethodSource("protocols")
    void aDamagedBatchCostsOneRunAndBansNobody(String protocol) throws IOException {
        Job job = Sums.job(protocol);
        stores.succeed(job, party -> party.preprocess(2));
        List<Path> first = filesIn(stores.folderOf("alice"), ".batch");
        stores.succeed(job, party -> party.preprocess(3));
        Path file = first.get(first.size() - 1);
        Fixtures.flipBit(file, -1);

        assertThat(stores.meet(job, party -> Sums.add(job, party, 1)).get(0).failure())
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("is damaged");
        assertThat(stores.succeed(job, party -> Sums.add(job, party, 2))).isEqualTo(2);
        stores.assertNobodyIsBanned(job);
    }

    @Test
    void anotherJobOrAPeerWithTheWrongFolderCostsNothing() throws IOException {
        Job job = Sums.job("lindell-riva");
        stores.succeed(job, party -> party.preprocess(2));
        assertThat(stores.succeed(Sums.job("dualex"), party -> {})).isZero();
        Path right = Files.move(stores.folderOf("bob"), root.resolve("right"));
        assertThat(stores.succeed(job, party -> {})).isZero();
        copyFolder(right, stores.folderOf("bob"));
        assertThat(stores.succeed(job, party -> Sums.add(job, party, 1))).isOne();
    }

    @Test
    void allPartiesNeedAStoreAndOneEpochAndANewEpochWipes() {
        Job job = Sums.job("three-party");
        stores.adjust = (role, usual) -> role == 2 ? usual : usual.withEpoch("1");
        stores.succeed(job, party -> party.preprocess(2));

        stores.adjust = (role, usual) -> role == 2 ? PartyOptions.defaults() : usual;
        assertThat(stores.meet(job, Party::available))
                .allSatisfy(outcome -> assertThat(outcome.failure()).hasMessageContaining("carol has no store"));
        stores.adjust = (role, usual) -> role == 2 ? usual : usual.withEpoch(Integer.toString(role + 1));
        assertThat(stores.meet(job, Party::available))
                .allSatisfy(
                        outcome -> assertThat(outcome.failure()).hasMessageContaining("alice has 1, and bob has 2"));
        assertThat(stores.statusOf("carol").supplies()).hasSize(1);

        stores.adjust = (role, usual) -> role == 2 ? usual : usual.withEpoch("2");
        assertThat(stores.succeed(job, party -> {})).isZero();
        job.parties()
                .forEach(party ->
                        assertThat(filesIn(stores.folderOf(party), ".batch")).isEmpty());
    }
}
