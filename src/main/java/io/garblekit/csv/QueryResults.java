package io.garblekit.csv;

import io.garblekit.config.TypedText;
import io.garblekit.io.PrivateFiles;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result as CSV with a header, in which a null is an empty cell and no spreadsheet finds a formula. */
public final class QueryResults {
    private QueryResults() {}

    /** Refuses a file that could not be written, so that this shows before the query runs. */
    public static void requireNew(Path file) {
        InvalidInputException.unless(
                !Files.exists(file, LinkOption.NOFOLLOW_LINKS),
                file + " exists already; remove it or choose another name");
        ResultFile.requireWritableFolder(file);
    }

    public static String toCsv(List<String> columns, List<List<@Nullable Object>> rows) {
        StringBuilder text = new StringBuilder(Cells.toCsv(List.of(columns)));
        for (List<@Nullable Object> row : rows) {
            String line = Cells.toCsv(List.of(row.stream()
                    .map(value -> value == null ? "" : TypedText.format(value))
                    .toList()));
            // An empty first cell comes in quotes, which only a row of one cell needs.
            text.append(row.size() > 1 && row.get(0) == null ? line.substring(2) : line);
        }
        return text.toString();
    }

    /** Writes a new file that only its owner can read. For Excel, text beyond ASCII gets a byte-order mark. */
    public static void write(Path file, String csv, boolean isForExcel) {
        PrivateFiles.create(file, (isForExcel && !csv.matches("\\p{ASCII}*") ? ResultFile.BYTE_ORDER_MARK : "") + csv);
    }
}
