package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.testing.Fixtures;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them, through `local`. */
class RowFormatsTest {
    private static final String CLEAN = "id,a,b\nx,5,3\ny,1,2\n";
    private static final String RESULT = "id,greater\nx,1\ny,0";
    private static final String COMPARE = "--circuit compare:64";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "id;a;b\r\nx;5;3\r\ny;1;2",
                "id\ta\tb\rx\t5\t3\ry\t1\t2\r",
                "\ufeff\"id\",\"a\",\"b\"\n\"x\", \"5\" ,\"3\"\ny,\" 1\u00a0\",2\n",
                " id , A ,B\n\nx,5,3\n,,\n  \ny,1,2\n\n",
                "sep=;\nSales, by region;;\n;;\nid;a;b\nx;5,00;3\ny;1;2\n",
                "\"Report; Q3\"\nb,id,a,,\n3,x,0x05,,\n'2,y,\"=\"\"1\"\"\"\n",
                ",id,a,b\n,x,5.0,3\n,y,1,2\n"
            })
    void everyFormGivesTheSameResult(String text) throws IOException {
        assertThat(run(COMPARE, text).output()).isEqualTo(RESULT);
    }

    @Test
    void aTitleMayBeAnInputsName() throws IOException {
        assertThat(run(COMPARE + " --input a=2", "B;\nid;b\nx;1\ny;3\n").output())
                .isEqualTo(RESULT);
    }

    @Test
    void aSingleColumnNeedsNoDelimiter() throws IOException {
        assertThat(run(COMPARE + " --input a=2", "b\n1\n3\n").output()).isEqualTo("greater\n1\n0");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-16, true", "x-UTF-16LE-BOM, true", "windows-1252, true"})
    void accentsSurviveAndExcelsFilesGetAMark(String charset, boolean marked) throws IOException {
        Files.writeString(
                folder.resolve("in.csv"),
                "id,a,b\n" + "x,5,3\n".repeat(5000) + "Müller €,5,3\n",
                Charset.forName(charset));
        Ran ran = Ran.inProcess("local --protocol yao " + COMPARE + " --inputs " + folder.resolve("in.csv")
                + " --outputs " + folder.resolve("out.csv"));
        assertThat(ran.output()).isEmpty();
        assertThat(Files.readString(folder.resolve("out.csv")))
                .startsWith(marked ? "\ufeffid," : "id,")
                .endsWith("Müller €,1\n");
        assertThat(ran.err().contains("is not UTF-8")).isEqualTo(charset.equals("windows-1252"));
    }

    @Test
    void carriedTextNeverBecomesAFormula() throws IOException {
        String text = """
                =head,a,b
                =1+1,5,3
                +49 30 1234,5,3
                -2+3,5,3
                @SUM(A1),5,3
                " =cmd|' /c calc'!A0",5,3
                "\tx",5,3
                -12.5,5,3
                007,5,3
                "two
                lines, ""quoted""\",5,3
                """;
        assertThat(run(COMPARE, text).output()).isEqualTo("""
                '=head,greater
                '=1+1,1
                '+49 30 1234,1
                '-2+3,1
                '@SUM(A1),1
                ' =cmd|' /c calc'!A0,1
                "'\tx",1
                -12.5,1
                "007",1
                "two
                lines, ""quoted""\",1""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            z,1.2E+15,1              | row 4, column 2 (a): a spreadsheet has turned the value into scientific notation
            z,1,"1,2E+15"            | row 4, column 3 (b): a spreadsheet has turned
            z,1,1E+15                | row 4, column 3 (b): a spreadsheet has turned
            z,1234567890123450000,1  | row 4, column 2 (a): this and all other long numbers
            z,"1,234",1              | row 4, column 2 (a): the number has a thousands separator
            z,1,234,1                | row 4, column 4: the header ends before this cell
            z,1                      | row 4, column 3 (b): the cell is empty
            z,#N/A,1                 | row 4, column 2 (a): the input a takes a number
            z,-2233445566,1          | row 4, column 2 (a): a is unsigned
            z,0102030405,1           | row 4, column 2 (a): the input a starts with 0
            z,22334455662233445566,1 | row 4, column 2 (a): a was given a number that does not fit
            z,"2233445566,1          | row 4: a quote is never closed
            """)
    void aBadRowIsNamedBeforeAnythingIsComputed(String row, String cause) throws IOException {
        run(COMPARE + " --batch 1 --outputs " + folder.resolve("out.csv"), CLEAN + row)
                .assertFailed(2, cause);
        assertThat(folder.resolve("out.csv")).doesNotExist();
    }

    @Test
    void longNumbersThatAreRoundByThemselvesAreAccepted() throws IOException {
        assertThat(run(
                                COMPARE,
                                "a,b\n1000000000000000000,1234567890123450000\n1700000000123000000,1234567890123456789\n")
                        .output())
                .isEqualTo("greater\n0\n1");
        assertThat(run(COMPARE, "a,b\n'1234567890123450000,1\n").output()).isEqualTo("greater\n1");
    }

    @Test
    void hexThatLostItsZerosIsRefused() throws IOException {
        run("--input key=" + Fixtures.KEY, "block\n" + Fixtures.BLOCK + "\n2233445566\n")
                .assertFailed(
                        2,
                        "row 3, column 1 (block): it takes 32 hex digits, and has 10, so a spreadsheet may have dropped its leading zeros");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5,3/1,2           |                | has no column headed a, and none headed b
            id;a/x;1          |                | has no column headed b in
            a,b               |                | has no rows below its header
            a,A,b/1,1,1       |                | row 1, column 2 (A): another column has the input a too
            a,b,Greater/1,1,1 |                | column 3 (Greater): an output has this name
            a,b/1,1           | --input a=1    | column 1 (a): --input gives this too
            a,b/1,1           | --executions 2 | --executions is 2, but
            a,b/1,1           | --json         | name a file for the rows with --outputs
            a,b/1,1           | --resume       | --resume needs the unfinished file
            a,b/1,1           | --batch 0      | a batch has 1 to 16384 rows
            a,b/1,1           | --input a=1 b=1 | no input is left
            """)
    void aWrongHeaderOrFlagIsNamed(String lines, String flags, String cause) throws IOException {
        run(COMPARE + " " + Objects.toString(flags, ""), lines.replace('/', '\n'))
                .assertFailed(2, cause);
    }

    @Test
    void whatIsNoTableOrHasNoEndIsRefused() throws IOException {
        run(COMPARE, "PK\3\4").assertFailed(2, "save the sheet as CSV");
        run(COMPARE, CLEAN + "\"" + "x".repeat(200_000)).assertFailed(2, "row 4: it has more than");
        Ran.inProcess("local --inputs " + folder).assertFailed(2, "not a regular file");
    }

    @Test
    void sharesAndOutputsOfSeveralPartiesHaveAColumnEach() throws IOException {
        assertThat(run(
                                "--circuit adder:8 --set inputs.a=shared --set outputs.sum=public --input alice.a=1",
                                "Bob.A,b\n3,10\n")
                        .output())
                .isEqualTo("alice.sum,bob.sum\n12,12");
    }

    private Ran run(String flags, String text) throws IOException {
        return Ran.inProcess("local --protocol yao --set transport=plaintext --inputs "
                + Files.writeString(folder.resolve("in.csv"), text) + " " + flags);
    }
}
