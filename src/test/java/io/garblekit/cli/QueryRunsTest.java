package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryRunsTest {
    @TempDir
    Path folder;

    private int files;

    @Test
    void theResultIsCsvInWhichNullIsEmptyAndTextStaysText() throws IOException {
        String flags = flags(
                "s VARCHAR(9), n DECIMAL(4,1), f DOUBLE", "s,n,f\n=1+1,-2.5,-1e-30\n,,1\n\"a,b\",3,\n007,0,1e7\n");
        String expected = "s,n,f\n\"007\",0.0,10000000\n'=1+1,-2.5,-1.0E-30\n\"a,b\",3.0,\n,,1.0\n";
        assertThat(Ran.inProcess("circuit eval " + flags).out()).isEqualTo(expected);

        Path result = folder.resolve("result.csv");
        assertThat(Ran.inProcess("local --circuit " + flags + " --json --outputs " + result)
                        .at("protocol"))
                .isEqualTo("authenticated");
        assertThat(result).hasContent(expected);
        Ran.inProcess("local --circuit " + flags + " --outputs " + result).assertFailed(2, "exists already");
        assertThat(Ran.inProcess("local --json --protocol three-party --circuit " + flags)
                        .at("result.rows"))
                .endsWith("[null,null,\"1.0\"]]");
    }

    /** A slash between blanks ends a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
  DECIMAL(9,2) | 1;1.234 / 2;52.000,50 / 3;-7       | 1234.00 52000.50 -7.00
  DECIMAL(9,2) | 1,"1,234" / 2,"$52,000.50" / 3,(7) | 1234.00 52000.50 -7.00
  DECIMAL(9,2) | 1,"2,5" / 2,1 234 567 / 3,1'000 €  | 2.50 1234567.00 1000.00
  DECIMAL(9,3) | 1,1.500 / 2,2.250                  | 1.500 2.250
  DECIMAL(9,3) | 1;1,500 / 2;0,125                  | 1.500 0.125
  DECIMAL(9,2) | 1,5.200050E+04 / 2,4.10-          | 52000.50 -4.10
            VARCHAR(4)   | 1,\u00a0rent\u200b / 2,  tax      | rent tax
            INTEGER      | 1,"52,000" / 2,"1,234" / 3,7.00    | 52000 1234 7
  DOUBLE       | 1;1,5E+03 / 2;NULL / 3;−2          | 1500.0  -2.0
  DATE         | 1,01/02/2026 / 2,13/2/2026         | 2026-02-01 2026-02-13
  DATE         | 1,01/02/2026 / 2,2/13/2026 0:00    | 2026-01-02 2026-02-13
  DATE         | 1,1.2.2026 / 2,3-Apr-2019 / 3,"May 4, 2019" / 4,5/5/2020 | 2026-02-01 2019-04-03 2019-05-04 2020-05-05
  TIMESTAMP    | 1,2026-01-31T08:00:00.25 / 2,1/31/2026 12:30 AM | 2026-01-31 08:00:00.25 2026-01-31 00:30:00
  BOOLEAN      | 1,TRUE / 2,no / 3,1                | true false true
  VARCHAR(9)   | 1,'t Hooft / 2,="0012" / 3,Suma    | 't Hooft "0012" Suma
  """)
    void aColumnSettlesHowItsValuesAreWritten(String type, String lines, String expected) throws IOException {
        assertThat(evaluate(type, lines)
                        .output()
                        .lines()
                        .skip(1)
                        .map(line -> line.substring(2))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
  DECIMAL(9,2) | 1,5 / 2,1.234            | row 3, column 2 (v): the value may have a thousands separator
  DECIMAL(9,3) | 1;1.500                  | row 2, column 2 (v): the value may have a thousands separator
  DECIMAL(9,2) | 1,2.5 / 2,"2,5"          | row 3, column 2 (v): the value uses its point or comma differently
  DECIMAL(9,2) | 1,0.125                  | row 2, column 2 (v): the value has more than 2 decimal places
  DECIMAL(9,2) | 1,2,5                    | row 2, column 3: the header ends before this cell
  BIGINT       | 1,1.23457E+15            | row 2, column 2 (v): the value is in scientific notation
  TINYINT      | 1,2233445566             | row 2, column 2 (v): the value is outside the range from -128 to 127
  INT NOT NULL | 1,                       | row 2, column 2 (v): the cell is empty, and its column is NOT NULL
  INT CHECK (v IN (1, 3)) | 1,2           | row 2, column 2 (v): the value does not meet CHECK (v IN (1, 3))
  DATE         | 1,01/02/2026             | row 2, column 2 (v): the value may have its day or its month first
  DATE         | 1,13/02/26               | row 2, column 2 (v): the value has a year of two digits
  DATE         | 1,2026-02-30             | row 2, column 2 (v): the value is not a date that exists
  DATE         | 1,2026-02-03 10:00       | row 2, column 2 (v): the value has a time of day
  VARCHAR(3)   | 1,rent                   | row 2, column 2 (v): the value has 4 characters, and at most 3 fit
  VARCHAR(20)  | 1,1.23457E+15            | row 2, column 2 (v): a spreadsheet has turned the value into scientific notation
  INT          | 1,5 / 2,6 / 1,7          | row 4, column 1 (id): the key is repeated from row 2
  INT          | 1,5 / 2,6 / Total,11     | If this is a row of totals, delete it
  """)
    void whatItDoesNotSettleIsRefusedWithRowAndColumn(String type, String lines, String cause) throws IOException {
        evaluate(type, lines).assertFailed(2, cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Total,11", ",11", "All of them in total,11"})
    void aRowOfTotalsIsRefusedUnlessItIsData(String last) throws IOException {
        String flags = flags("who VARCHAR(30), v INT", "who,v\nann,5\nbo,6\n" + last);
        Ran.inProcess("local --circuit " + flags).assertFailed(2, "row 4");
        assertThat(Ran.inProcess("circuit eval " + flags + " --totals data").output())
                .hasLineCount(4);
    }

    @Test
    void anEmptyRowOfNullableColumnsMustSayWhatItIs() throws IOException {
        Ran.inProcess("circuit eval " + flags("a INT, b INT", "a,b\n1,2\n,\n3,4"))
                .assertFailed(2, "row 3, column 1 (a): the whole row is empty");
        assertThat(Ran.inProcess("circuit eval " + flags("a INT, b INT", "a,b\n1,2\n\\N,\n"))
                        .output())
                .isEqualTo("a,b\n1,2\n,");
        assertThat(Ran.inProcess("circuit eval " + flags("a INT NOT NULL, b INT", "a,b\n,\n1,2\n"))
                        .output())
                .isEqualTo("a,b\n1,2");
        assertThat(Ran.inProcess("circuit eval " + flags("a INT", "a\n")).output())
                .isEqualTo("a");
    }

    @Test
    void planSaysWhatEachPartyLearns() {
        String plan = "plan --circuit examples/spend/spend.sql --set tables.customers.rows=50 ";
        assertThat(Ran.inProcess(plan + "--table purchases=examples/spend/purchases.csv --set outputs.result=alice")
                        .output()
                        .replaceAll("\\s+", " "))
                .contains(
                        "alice learns the result (segment, orders, spend) and how many rows purchases has, and nothing more.",
                        "bob learns that customers has at most 50 rows, and nothing more.");
        Ran.inProcess(plan).assertFailed(2, "set tables.purchases.rows");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "local --circuit examples/spend/spend.sql | the table customers of alice is missing",
                "local --circuit examples/spend/spend.sql --table clients=x.csv | there is no table clients; the query declares customers, purchases",
                "local --circuit examples/spend/spend.sql --executions 2 | a query runs once",
                "local --circuit examples/spend/spend.sql --set outputs.spend=bob | means nothing to a query",
                "local --circuit examples/spend/spend.sql --table customers=examples/spend/customers.csv --set tables.customers.rows=3 | has 20 rows, more than the 3",
                "local --circuit examples/salaries/salaries.sql --protocol yao | the tables have 3 owners",
                "local --circuit examples/salaries/salaries.sql --table staff=x.csv | write one of north.staff, south.staff, west.staff",
                "plan --circuit examples/salaries/salaries.sql --set tables.north.staff.rows=5 | set tables.south.staff.rows",
                "local --table a=b.csv | --table is for a circuit that is a .sql file"
            })
    void badUsageNamesItsCause(String arguments, String cause) {
        Ran.inProcess(arguments).assertFailed(2, cause);
    }

    @Test
    void typedValuesWorkInInputsAndRows() throws IOException {
        String typed =
                "--protocol yao --circuit adder:32 --set values.b.type=decimal(9,2)? --set values.sum.type=decimal(9,2)? --input a=0 ";
        assertThat(Ran.inProcess("local " + typed + "b=52000.50").output()).isEqualTo("bob: sum = 52000.50");
        assertThat(Ran.inProcess("local " + typed + "b=NULL").output()).isEqualTo("bob: sum = NULL");
        Path rows = Files.writeString(folder.resolve("rows.csv"), "who;b\nann;1.234\nbo;\ncy;-0,5\n");
        assertThat(Ran.inProcess("local " + typed + "--inputs " + rows).output())
                .isEqualTo("who,sum\nann,1234.00\nbo,\ncy,-0.50");
        Ran.inProcess("local " + typed + "b=1 --set outputs.sum=shared").assertFailed(2, "a share of sum");
        assertThat(Ran.inProcess(
                                "circuit eval adder:44 --set values.b.type=date[2] --set values.sum.type=date[2] --input a=0 b=[2019-04-01,2020-02-29]")
                        .output())
                .isEqualTo("sum = [2019-04-01,2020-02-29]");
    }

    private Ran evaluate(String type, String lines) throws IOException {
        return Ran.inProcess("circuit eval "
                + flags(
                        "id INT PRIMARY KEY, v " + type,
                        (lines.contains(";") ? "id;v\n" : "id,v\n") + lines.replace(" / ", "\n")));
    }

    private String flags(String columns, String csv) throws IOException {
        files++;
        return Files.writeString(
                        folder.resolve(files + ".sql"), "CREATE TABLE bob.t (" + columns + "); SELECT * FROM t")
                + " --table t=" + Files.writeString(folder.resolve(files + ".csv"), csv);
    }
}
