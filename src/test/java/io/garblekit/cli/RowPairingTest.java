package io.garblekit.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.Party;
import io.garblekit.channel.Network;
import io.garblekit.config.JobConfig;
import io.garblekit.config.NetworkConfig;
import io.garblekit.config.Settings;
import io.garblekit.csv.RowOrder;
import io.garblekit.engine.handshake.RowClaim;
import io.garblekit.testing.Both;
import io.garblekit.testing.Outcome;
import io.garblekit.testing.Wiretap;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows of different files are paired as their owners mean them, or not at all. */
class RowPairingTest extends RowRuns {
    private static final String BY_ID = " --pair-by id";

    @ParameterizedTest
    @ValueSource(strings = {"yao", "lindell-riva", "dualex", "authenticated", "lego", "shelat-shen"})
    void theSameIdsInAnotherOrderAreRefusedAtBothAndPairedOnRequest(String protocol) throws IOException {
        init("--circuit adder:16 --protocol " + protocol);
        write("a.csv", "ID,a/x,100/y,200/z,300/");
        write("b.csv", "id,b/z,3/x,1/y,2/");

        Both<Ran, Ran> refused = both(ALICE, BOB);
        refused.first().get().assertFailed(3, "--pair-by ID");
        refused.second().get().assertFailed(3, "differ in the column id");
        assertThat(folder.resolve("bob.csv")).doesNotExist();

        succeed(ALICE + BY_ID, BOB + BY_ID);
        assertBobHas("id,sum/z,303/x,101/y,202/");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id,a/x,100/y,200/                     | id,b/x,1/y,2/
            currency,a/EUR,100/EUR,200/           | currency,b/EUR,1/EUR,2/
            id,note,a/x,old,100/y,new,200/        | id,note,b/x,p,1/y,q,2/
            Customer ID;a/ 7 ;100/8.00;200/       | customer_id,b/7,1/'8,2/
            name,a/x,100/y,200/                   | id,b/y,1/x,2/
            """)
    void anOrderThatIsConfirmedOrThatNothingSpeaksAgainstRuns(String alices, String bobs) throws IOException {
        write("a.csv", alices);
        write("b.csv", bobs);
        succeed(ALICE, BOB);
        assertThat(Files.readAllLines(folder.resolve("bob.csv")))
                .extracting(line -> line.substring(line.lastIndexOf(',') + 1))
                .containsExactly("sum", "101", "202");
    }

    @Test
    void aConstantColumnConfirmsNothing() throws IOException {
        write("a.csv", "id,currency,a/x,EUR,100/y,EUR,200/");
        write("b.csv", "id,currency,b/y,EUR,2/x,EUR,1/");
        assertBothFail(ALICE, BOB, "differ in the column id,");

        succeed(ALICE + " --pair-by order", BOB + " --pair-by order");
        assertBobHas("id,currency,sum/y,EUR,102/x,EUR,201/");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id,a/x,1/x,2/y,3/ | 2 | row 3, column 1 (id): the id is repeated from row 2 | blank or repeated id
            id,a/x,1/,2/y,3/  | 2 | row 3, column 1 (id): the id is blank               | blank or repeated id
            id,a/x,1/w,2/y,3/ | 3 | unmatched ids                                       | unmatched ids
            id,a/x,1/y,3/     | 3 | some ids are unmatched                              | some ids are unmatched
            """)
    void idsThatCannotBePairedAreRefusedAtBoth(String alices, int status, String toAlice, String toBob)
            throws IOException {
        write("a.csv", alices);
        write("b.csv", "id,b/z,3/x,1/y,2/");
        Both<Ran, Ran> run = both(ALICE + BY_ID, BOB + BY_ID);
        run.first().get().assertFailed(status, toAlice);
        run.second().get().assertFailed(3, toBob);
    }

    @Test
    void onePartyAloneCannotSkipTheTest() {
        assertBothFail(ALICE + " --pair-by order", BOB, "differ in --pair-by");
    }

    @Test
    void aProgramThatKnowsNoIdsCannotBeThePeerOfSortedRows() {
        Settings settings = Settings.read(folder.resolve("job.toml"));
        Both<Ran, Party> run = Both.run(() -> command("run DIR/job.toml --party bob " + BOB + BY_ID), () -> {
            try (Network network = new NetworkConfig(settings).start("alice", null)) {
                return JobConfig.job(settings).join("alice", network);
            }
        });
        run.first().get().assertFailed(3, "only with the runner or a server as the peer");
    }

    @Test
    void aFileWithTooManyColumnsToCompareIsRefusedAtOnce() throws IOException {
        String others = IntStream.rangeClosed(0, RowOrder.MAX_COLUMNS)
                .mapToObj(column -> ",c" + column)
                .collect(Collectors.joining());
        write("b.csv", "b" + others + "/1" + others + "/");
        command("run DIR/job.toml --party bob " + BOB).assertFailed(2, "more than 1024 columns beside its inputs");
    }

    @Test
    void manyRowsOverManyBatchesEndInEachPartysOwnOrder() throws IOException {
        Files.writeString(
                folder.resolve("a.csv"),
                table("id,a", ROWS, row -> "r" + row * 7 % ROWS + "," + 100 * (row * 7 % ROWS)));
        succeed(ALICE + BY_ID, BOB + BY_ID);
        assertThat(folder.resolve("bob.csv")).content().isEqualToNormalizingNewlines(sums(ROWS));
    }

    @Test
    void threePartiesAllRefuseWhenTwoOfThemDiffer() throws IOException {
        init("--protocol three-party --circuit auction:3:16");
        write("alice.csv", "id,bid0/x,1/y,2/");
        write("bob.csv", "id,bid1/y,2/x,1/");
        write("carol.csv", "bid2/5/6/");
        List<CompletableFuture<Outcome<Ran>>> runs = Stream.of("alice", "bob", "carol")
                .map(name -> Outcome.start(
                        () -> command("run DIR/job.toml --party " + name + " --inputs DIR/" + name + ".csv")))
                .toList();

        runs.get(0).join().get().assertFailed(3, "differ in the column id");
        runs.get(1).join().get().assertFailed(3, "differ in the column id");
        runs.get(2).join().get().assertFailed(3, "cannot pair its rows");
    }

    @Test
    void thePeerSeesNoNameAndNoFixedFunctionOfAColumn() throws IOException {
        write("b.csv", "diagnosis,id,b/flu,x,1/");
        List<List<String>> heard =
                Stream.of(1, 2).map(unused -> messagesOfTheTest()).toList();

        assertThat(heard.get(0)).isNotEmpty().noneMatch(bytes -> bytes.contains("diagnosis"));
        assertThat(heard.get(0)).doesNotContainAnyElementsOf(heard.get(1));
    }

    private List<String> messagesOfTheTest() {
        Wiretap tap = new Wiretap();
        RowClaim claim = new RowClaim(1, 8, 8, 0, 0, RowClaim.Pairing.BY_TESTED_ORDER, "");
        List<RowOrder.Column> guess = List.of(new RowOrder.Column("id", "id", "a wrong guess", () -> true));
        Both.run(
                () -> command("run DIR/job.toml --party bob " + BOB),
                () -> play("alice", claim, tap, alice -> RowOrder.confirm(alice, guess)));
        return tap.transcript().stream()
                .filter(message ->
                        !message.sent() && message.step().description().endsWith("the blinded items"))
                .map(message -> new String(message.bytes(), ISO_8859_1))
                .toList();
    }

    private void assertBobHas(String lines) {
        assertThat(folder.resolve("bob.csv")).content().isEqualToNormalizingNewlines(lines.replace('/', '\n'));
    }
}
