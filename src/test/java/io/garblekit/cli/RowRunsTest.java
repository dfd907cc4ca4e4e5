package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Job;
import io.garblekit.Party;
import io.garblekit.PartyOptions;
import io.garblekit.RowClaim;
import io.garblekit.Values;
import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Loopback;
import io.garblekit.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parties that each have their own files, over real sockets. */
class RowRunsTest {
    private static final int ROWS = 50;
    private static final String BOB = "--inputs DIR/b.csv --outputs DIR/bob.csv --batch 8";
    private static final String ALICE = "--inputs DIR/a.csv --outputs DIR/alice.csv --batch 8";

    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        command("init DIR --protocol yao --circuit adder:16 --set transport=plaintext --port " + Loopback.quietPort())
                .output();
        Files.writeString(folder.resolve("a.csv"), table("a", ROWS, row -> "" + 100 * row));
        Files.writeString(folder.resolve("b.csv"), table("id,b", ROWS, row -> "r" + row + "," + row));
    }

    @ParameterizedTest
    @ValueSource(strings = {"yao", "lindell-riva", "shelat-shen", "dualex", "lego", "three-party"})
    void everyProtocolRunsAFile(String protocol) throws IOException {
        Files.writeString(folder.resolve("both.csv"), table("a,id,b", 11, row -> 100 * row + ",r" + row + "," + row));
        assertThat(command(
                                "local --circuit adder:16 --set transport=plaintext --batch 4 --inputs DIR/both.csv --protocol "
                                        + protocol)
                        .out())
                .isEqualTo(sums(11));
    }

    @Test
    void eachSideKeepsItsOwnColumns() throws IOException {
        succeed("--inputs DIR/a.csv", "--inputs DIR/b.csv --outputs DIR/bob.csv");
        assertThat(folder.resolve("bob.csv")).hasContent(sums(ROWS));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("bob.csv"))))
                .isEqualTo("rw-------");
        assertThat(Fixtures.filesIn(folder, ".resume")).isEmpty();
        command("run DIR/job.toml --party bob " + BOB).assertFailed(2, "exists already");
        command("run DIR/job.toml --party bob --resume " + BOB).assertFailed(2, "is not an unfinished result");
    }

    @Test
    void aPartyWithFixedInputsOnlyNamesTheCount() {
        succeed("--protocol lindell-riva --input a=7 --executions " + ROWS, "--protocol lindell-riva " + BOB);
        assertThat(folder.resolve("bob.csv")).hasContent(table("id,sum", ROWS, row -> "r" + row + "," + (7 + row)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --input a=7                  | alice has 1, and bob has 50
            --inputs DIR/a.csv --batch 9 | differ in --batch: alice has 9, and bob has 8
            """)
    void rowsAreComparedFirst(String alice, String cause) {
        assertBothFail(alice, BOB, cause);
        assertThat(folder.resolve("bob.csv")).doesNotExist();
    }

    @Test
    void anInterruptedRunKeepsItsRowsAndResumes() throws IOException {
        interruptBobAfter(3);
        assertThat(folder.resolve("bob.csv")).hasContent(sums(24));
        Files.writeString(folder.resolve("bob.csv"), "r24,24", StandardOpenOption.APPEND);
        Files.writeString(folder.resolve("bob.csv.resume"), "32 2", StandardOpenOption.APPEND);

        command("run DIR/job.toml --party bob " + BOB).assertFailed(2, "add --resume");
        assertBothFail(
                "--inputs DIR/a.csv --batch 8",
                BOB + " --resume",
                "alice starts at the beginning, and bob has finished 24 rows");
        Ran alice = succeed("--inputs DIR/a.csv --batch 8 --resume --json", BOB + " --resume");
        assertThat(alice.at("executions")).isEqualTo("26");
        assertThat(folder.resolve("bob.csv")).hasContent(sums(ROWS));
    }

    @Test
    void aPeerCannotMakeUsAnswerMoreThanTwoBatchesAgain() throws IOException {
        interruptBobAfter(3);
        assertBothFail(ALICE + " --resume", BOB + " --resume", "goes back no further than 8");
        Both<Ran, Object> misaligned = withAlice(BOB + " --resume", new RowClaim(ROWS, 8, 9, 9), alice -> {});
        misaligned.first().get().assertFailed(3, "in the middle of a batch");
        assertThat(folder.resolve("bob.csv")).hasContent(sums(24));

        withAlice(BOB + " --resume", new RowClaim(ROWS, 8, 8, 8), alice -> {});
        assertThat(folder.resolve("bob.csv")).hasContent(sums(8));
        assertBothFail(ALICE + " --resume", BOB + " --resume", "goes back no further than 8");
    }

    @Test
    void nothingResumesWithOtherInputsOrAnEditedFile() throws IOException {
        interruptBobAfter(1);
        String resume = "run DIR/job.toml --party bob --resume " + BOB;
        command(resume + " --bits").assertFailed(2, "are not those that");
        Files.writeString(folder.resolve("bob.csv"), sums(8).replace("707", "708"));
        command(resume).assertFailed(2, "has been changed since");
        Files.writeString(folder.resolve("b.csv"), table("id,b", ROWS, row -> "r" + row + "," + row % 49));
        command(resume).assertFailed(2, "are not those that");
    }

    @Test
    void someoneMustKnowWhereToResume() {
        RowClaim follower = new RowClaim(ROWS, 8, 0, RowClaim.ANY);
        Job job = JobConfig.job(Settings.read(folder.resolve("job.toml")));
        Network network = new InMemoryNetwork();
        PartyOptions options = PartyOptions.defaults().withRows(follower);
        Both<Party, Party> run =
                Both.run(() -> job.join("alice", network, options), () -> job.join("bob", network, options));
        assertThat(run.second().failure()).hasMessageContaining("bob has no output file");
    }

    @Test
    void aFileThatChangesDuringTheRunStopsIt() {
        Both<Ran, Object> run = withAlice(BOB, new RowClaim(ROWS, 8, 0, 0), alice -> {
            Outcome.of(() -> Files.writeString(folder.resolve("b.csv"), "r,1\n", StandardOpenOption.APPEND))
                    .get();
            computeBatches(alice, 6);
        });
        assertThat(run.first().get().status()).isEqualTo(2);
        assertThat(run.first().get().err()).contains("has changed during the run");
    }

    @Test
    void storesGiveTheirRecordsToTheRows() {
        String flags = "--protocol lindell-riva --store DIR/";
        Both<Ran, Ran> prepared = Both.run(
                () -> command("preprocess DIR/job.toml --party alice --executions 50 " + flags + "alice"),
                () -> command("preprocess DIR/job.toml --party bob --executions 50 " + flags + "bob"));
        assertThat(prepared.second().get().output()).isEqualTo("prepared = 50");
        succeed(flags + "alice " + ALICE, flags + "bob " + BOB);
        assertThat(folder.resolve("bob.csv")).hasContent(sums(ROWS));
        command("run DIR/job.toml --party bob --inputs DIR/b.csv " + flags + "bob")
                .assertFailed(5, "50 are needed");
    }

    private void interruptBobAfter(int batches) {
        Ran bob = withAlice(BOB, new RowClaim(ROWS, 8, 0, 0), alice -> computeBatches(alice, batches))
                .first()
                .get();
        assertThat(bob.status()).isEqualTo(3);
        assertThat(bob.err()).contains("keeps the first " + 8 * batches + " of 50 rows; --resume goes on from there");
    }

    private static void computeBatches(Party alice, int batches) {
        for (int first = 0; first < 8 * batches; first += 8) {
            alice.computeAll(IntStream.range(first, first + 8)
                    .mapToObj(row -> Values.of("a", 100L * row))
                    .toList());
        }
    }

    /** Bob is the runner, and Alice does as she likes. */
    private Both<Ran, Object> withAlice(String bob, RowClaim claim, Consumer<Party> conduct) {
        Settings settings = Settings.read(folder.resolve("job.toml"));
        return Both.run(() -> command("run DIR/job.toml --party bob " + bob), () -> {
            try (Network network = new NetworkConfig(settings).start("alice", null);
                    Party alice = JobConfig.job(settings)
                            .join("alice", network, PartyOptions.defaults().withRows(claim))) {
                conduct.accept(alice);
                return alice;
            }
        });
    }

    /** Returns Alice's. */
    private Ran succeed(String alice, String bob) {
        Both<Ran, Ran> run = both(alice, bob);
        assertThat(run.second().get().output()).isEmpty();
        run.first().get().output();
        return run.first().get();
    }

    private void assertBothFail(String alice, String bob, String cause) {
        Both<Ran, Ran> run = both(alice, bob);
        List.of(run.first(), run.second()).forEach(party -> party.get().assertFailed(3, cause));
    }

    private Both<Ran, Ran> both(String alice, String bob) {
        return Both.run(
                () -> command("run DIR/job.toml --party alice " + alice),
                () -> command("run DIR/job.toml --party bob " + bob));
    }

    private Ran command(String arguments) {
        return Ran.inProcess(arguments.replace("DIR", folder.toString()));
    }

    private static String sums(int rows) {
        return table("id,sum", rows, row -> "r" + row + "," + 101 * row);
    }

    private static String table(String header, int rows, IntFunction<String> row) {
        return IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n"));
    }
}
