package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parties that each have their own files, over real sockets. */
class RowRunsTest extends RowRuns {
    @ParameterizedTest
    @ValueSource(strings = {"yao", "lindell-riva", "shelat-shen", "dualex", "authenticated", "lego", "three-party"})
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
    void aFileThatChangesDuringTheRunStopsIt() {
        Both<Ran, Object> run = withAlice(BOB, claim(0, 0), alice -> {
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
}
