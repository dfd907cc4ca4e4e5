package io.garblekit.csv;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Notices a column in which a spreadsheet has kept 15 digits of each long number, and written zeros for the rest. */
final class Rounding {
    private static final int KEPT_DIGITS = 15;

    /** So many zeros come by chance in one column of a thousand. */
    private static final int TELLING_ZEROS = 3;

    private static final Pattern LONG_NUMBER = Pattern.compile("-?([1-9]\\d{" + (KEPT_DIGITS - 1) + "})(\\d+)");

    private boolean intact;
    private long zeros;
    private long firstRow;

    void see(String cell, long row) {
        if (intact || cell.length() <= KEPT_DIGITS) {
            return;
        }
        Matcher number = LONG_NUMBER.matcher(Cells.withoutZeroCents(Cells.strip(cell)));
        if (number.matches()) {
            intact = number.group(2).chars().anyMatch(digit -> digit != '0');
            // A number that is round before its fifteenth digit may have been so all along.
            if (!number.group(1).endsWith("0")) {
                zeros += number.group(2).length();
                firstRow = firstRow == 0 ? row : firstRow;
            }
        }
    }

    void requireNone(Header header, int column) {
        if (!intact && zeros >= TELLING_ZEROS) {
            throw header.complaint(
                    firstRow,
                    column,
                    "this and all other long numbers of the column have only zeros after 15 digits, as a spreadsheet leaves them;"
                            + " format the column as text before the values go in or, if they are right, put ' before them");
        }
    }
}
