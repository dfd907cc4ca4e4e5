package io.garblekit.cli;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Values;
import io.garblekit.io.StateDirectory;
import io.garblekit.protocol.common.Margin;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Loopback;
import io.garblekit.testing.SlowLink;
import io.garblekit.testing.Wiretap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Interrupted runs, and what their records allow. */
class RowResumingTest extends RowRuns {
    /** Alice learns nothing, and so has no file of results. */
    private static final String SILENT_ALICE = "--inputs DIR/a.csv --batch 8";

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
        Ran alice = succeed("--inputs DIR/a.csv --batch 8 --resume-from 24 --json", BOB + " --resume");
        assertThat(alice.at("executions")).isEqualTo("26");
        assertThat(folder.resolve("bob.csv")).hasContent(sums(ROWS));
    }

    @Test
    void aPeerCannotMakeUsAnswerMoreThanTwoBatchesAgain() throws IOException {
        interruptBobAfter(3);
        assertBothFail(ALICE + " --resume", BOB + " --resume", "goes back no further than 8");
        Both<Ran, Object> misaligned = withAlice(BOB + " --resume", claim(9, 9), alice -> {});
        misaligned.first().get().assertFailed(3, "cannot resume from one row");
        assertThat(folder.resolve("bob.csv")).hasContent(sums(24));

        withAlice(BOB + " --resume", claim(8, 8), alice -> {});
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
    void aPartyWithoutResultsResumesFromItsOwnRecordAndThenForgetsIt() throws IOException {
        interruptBothAfter(3, SILENT_ALICE, BOB);
        Path record = recordOfAlice(SILENT_ALICE);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(record)))
                .isEqualTo("rw-------");

        Ran alice = succeed(SILENT_ALICE + " --resume", BOB + " --resume");

        assertThat(alice.err()).contains("resuming after 24 of 50");
        assertThat(folder.resolve("bob.csv")).hasContent(sums(ROWS));
        assertThat(record.getParent()).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--resume", "--resume-from 24"})
    void aPartyWithoutResultsRefusesChangedInputs(String flag) throws IOException {
        interruptBothAfter(3, SILENT_ALICE, BOB);
        Files.writeString(folder.resolve("a.csv"), table("a", ROWS, row -> "7"));
        Files.move(folder.resolve("a.csv"), folder.resolve("export.csv"));

        command("run DIR/job.toml --party alice --inputs DIR/export.csv --batch 8 " + flag)
                .assertFailed(2, "are not those that");
    }

    @Test
    void aPartyWithoutAFileRefusesChangedInputsToo() throws IOException {
        interruptBothAfter(3, "--input a=7 --executions 50", BOB);

        command("run DIR/job.toml --party alice --input a=8 --executions 50 --resume")
                .assertFailed(2, "are not those that");

        succeed("--input a=7 --executions 50 --resume", BOB + " --resume");
        assertThat(folder.resolve("bob.csv")).hasContent(sevenMore());
    }

    @Test
    void aPartyWithoutResultsDoesNotStartWhereItsPeerSays() throws IOException {
        interruptBothAfter(4, SILENT_ALICE, BOB);
        String alice = "run DIR/job.toml --party alice --resume " + SILENT_ALICE;

        for (int row : List.of(8, 48)) {
            Both.run(() -> command(alice), () -> play("bob", claim(row, row), new Wiretap(), bob -> {}))
                    .first()
                    .get()
                    .assertFailed(3, "alice has finished 32 rows, and goes back no further than 16");
        }
        command(alice + " --resume-from 8").assertFailed(2, "own record has 32 finished rows");
    }

    @Test
    void recordsOfDifferentRunsDoNotResumeTogether() throws IOException {
        interruptBothAfter(3, SILENT_ALICE, BOB);
        Files.writeString(folder.resolve("a.csv"), table("a", ROWS, row -> "7"));
        interruptBothAfter(3, SILENT_ALICE, BOB.replace("bob.csv", "second.csv"));

        assertBothFail(SILENT_ALICE + " --resume", BOB + " --resume", "would resume different runs");
    }

    @Test
    void aJobThatGivesItsOutputsDifferentlyDoesNotResume() {
        interruptBobAfter(1);

        command("run DIR/job.toml --party bob --resume --set outputs.sum=shared " + BOB)
                .assertFailed(2, "are not those that");
    }

    @Test
    void rowsThatArePairedByIdResumeAndEndInTheirOwnOrder() throws IOException {
        Files.writeString(
                folder.resolve("a.csv"), table("id,a", ROWS, row -> "r" + (49 - row) + "," + 100 * (49 - row)));
        String alice = SILENT_ALICE + " --pair-by id";
        String bob = BOB + " --pair-by id";
        assertThat(interruptBothAfter(3, alice, bob).err()).contains("in the order of their ids");
        command("run DIR/job.toml --party bob --resume --pair-by order " + BOB).assertFailed(2, "are not those that");

        succeed(alice + " --resume", bob + " --resume");

        assertThat(folder.resolve("bob.csv")).hasContent(sums(ROWS));
        assertThat(Fixtures.filesIn(folder, ".resume")).isEmpty();
    }

    /** The sample is Bob's side of a run whose Alice had the input 7 and kept no record. */
    @ParameterizedTest
    @ValueSource(ints = {32, 33})
    void resultsOfFormatOneResumeWhenThePartyWithoutARecordNamesTheRow(int row) throws IOException {
        Fixtures.copyFolder(Path.of("src/test/resources/unfinished/format-1"), folder);

        init("--protocol yao --circuit adder:16");
        String alice = "--input a=7 --executions 50 ";
        assertBothFail(alice + "--resume", BOB + " --resume", "--resume-from");
        assertBothFail(alice + "--resume-from 40", BOB + " --resume", "bob has finished 32 rows");

        assertThat(succeed(alice + "--json --resume-from " + row, BOB + " --resume")
                        .at("executions"))
                .isEqualTo("18");

        assertThat(folder.resolve("bob.csv")).hasContent(sevenMore());
    }

    @Test
    void aCaughtCheaterGetsNoResume() {
        Wiretap cheater = new Wiretap();
        Ran bob = Both.run(
                        () -> command("run DIR/job.toml --party bob " + BOB),
                        () -> play("alice", claim(0, 0), cheater, alice -> {
                            computeBatches(alice, 1);
                            cheater.replace(message -> List.of(message.with(new byte[3])));
                            computeBatches(alice, 1);
                        }))
                .first()
                .get();
        assertThat(bob.status()).as(bob.err()).isEqualTo(4);

        command("run DIR/job.toml --party bob --resume " + BOB).assertFailed(4, "was caught cheating in this run");
    }

    @Test
    void aPartyWithoutResultsRemembersCheatingToo() {
        Wiretap cheater = new Wiretap()
                .replace(message -> List.of(message.is(step("connection/call")) ? message.with(new byte[3]) : message));
        String alice = "run DIR/job.toml --party alice " + SILENT_ALICE;
        Both<Ran, Object> run = Both.run(
                () -> command(alice), () -> play("bob", claim(0, 0), cheater, bob -> bob.compute(Values.of("b", 1))));
        run.first().get().assertFailed(4, "cheating detected");

        command(alice + " --resume").assertFailed(4, "was caught cheating in this run");
        command(alice + " --resume-from 0").assertFailed(4, "was caught cheating in this run");
    }

    @Test
    void hangUpsAddUpOverResumesAndMakeLaterBatchesLarger() throws IOException {
        init("--protocol lindell-riva --circuit adder:16");
        String bob = "run DIR/job.toml --party bob --resume " + BOB;
        long usual = Long.parseLong(succeed(SILENT_ALICE + " --json", BOB).at("phases.offline.bytes.alice"));
        Files.delete(folder.resolve("bob.csv"));

        for (int hangUps = 1; hangUps <= 3; hangUps++) {
            Wiretap leaver = new Wiretap().listen(message -> {
                if (!message.sent() && message.is(Margin.TURN)) {
                    throw new IllegalStateException("Alice leaves");
                }
            });
            Both<Ran, Object> run = Both.run(
                    () -> command(bob), () -> play("alice", claim(0, 0), leaver, alice -> computeBatches(alice, 1)));
            assertThat(run.first().get().status()).isEqualTo(3);
            assertThat(Files.readAllLines(folder.resolve("bob.csv.resume"))).endsWith("hang-ups " + hangUps);
        }

        Ran alice = succeed(SILENT_ALICE + " --json", BOB + " --resume");
        assertThat(Long.parseLong(alice.at("phases.offline.bytes.alice"))).isGreaterThan(usual * 21 / 20);
        assertThat(folder.resolve("bob.csv")).hasContent(sums(ROWS));
    }

    /** Alice's refusal names her record. */
    private Path recordOfAlice(String flags) {
        String refusal = command("run DIR/job.toml --party alice --resume --bits " + flags)
                .err();
        Path record = Path.of(refusal.replaceAll("(?s).*those that (.*) was written.*", "$1"));
        assertThat(record).startsWithRaw(StateDirectory.path());
        return record;
    }

    private static String sevenMore() {
        return table("id,sum", ROWS, row -> "r" + row + "," + (7 + row));
    }

    /** Cuts the link when Bob calls for the next batch, and returns his run. */
    private Ran interruptBothAfter(int batches, String alice, String bob) throws IOException {
        InetSocketAddress alices = new InetSocketAddress(InetAddress.getLoopbackAddress(), Loopback.quietPort());
        try (SlowLink link = new SlowLink(alices, Integer.MAX_VALUE)) {
            AtomicInteger calls = new AtomicInteger();
            link.cutAt(piece -> piece.contains("call=compute") && calls.incrementAndGet() > batches);
            Both<Ran, Ran> run = both(
                    alice + " --set parties.alice.bind=127.0.0.1:" + alices.getPort(),
                    bob + " --set parties.alice.address=127.0.0.1:"
                            + link.address().getPort());
            assertThat(List.of(run.first().get(), run.second().get()))
                    .extracting(Ran::status)
                    .containsOnly(3);
            return run.second().get();
        }
    }

    private void interruptBobAfter(int batches) {
        Ran bob = withAlice(BOB, claim(0, 0), alice -> computeBatches(alice, batches))
                .first()
                .get();
        assertThat(bob.status()).isEqualTo(3);
        assertThat(bob.err()).contains("keeps the first " + 8 * batches + " of 50 rows; --resume goes on from there");
    }
}
