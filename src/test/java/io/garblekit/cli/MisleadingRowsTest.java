package io.garblekit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that would give plausible and wrong results are refused, and their harmless neighbours are not. */
class MisleadingRowsTest extends RowRuns {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id,a/x,1/y,2/Total,3/                         | row 4: it is labelled as a row of totals
            id,a/x,1/SUBTOTAL:,9/y,2/                     | row 3: it is labelled as a row of totals
            id;a/x;1/y;2/Summe;3/                         | row 4: it is labelled as a row of totals
            id,a/x,1/y,2/,3/                              | row 4: it has the sums
            id,a/x,1/y,2/,3/z,4/                          | row 4: it has the sums
            a/1/2/4/7/                                    | row 5: it has the sums
            a/1/""/4/                                     | row 3, column 1 (a): the cell is empty
            a/1/4/""/                                     | row 4, column 1 (a): the cell is empty
            a/1//4/                                       | row 3: an empty line in a single column of values is ambiguous
            a,note/1,/,/4,/                               | row 3: its cells are empty, which is ambiguous
            id,a/x,1/y,/                                  | row 3, column 2 (a): the cell is empty
            a/1234567890123450000.00/9876543210987650000.00/ | only zeros after 15 digits
            a/52000.50/                                   | takes a whole number
            """)
    void theseAreRefusedWithTheirRow(String lines, String cause) throws IOException {
        run(lines, "").assertFailed(2, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id,a/x,1/y,2/z,3/             | 3
            id,a/Total Energies,1/y,2/    | 2
            id,a/x,1//y,2//               | 2
            a/1/4///                      | 2
            a/0/0/0/                      | 3
            a/5/5/                        | 2
            a/52000.00/                   | 1
            """)
    void theseRun(String lines, int rows) throws IOException {
        assertThat(run(lines, "").output().lines()).hasSize(1 + rows);
    }

    @Test
    void aRowThatOnlyLooksLikeTotalsCanBeKept() throws IOException {
        assertThat(run("id,a/x,1/y,2/Total,3/", " --totals data").output().lines())
                .containsExactly("id,sum", "x,11", "y,12", "Total,13");
    }

    private Ran run(String lines, String flags) throws IOException {
        write("rows.csv", lines);
        return command("local --protocol yao --circuit adder:64 --input b=10 --inputs DIR/rows.csv" + flags);
    }
}
