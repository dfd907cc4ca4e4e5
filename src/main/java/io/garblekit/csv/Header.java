package io.garblekit.csv;

import io.garblekit.security.InvalidInputException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The row that names the columns. The inputs' names tell it from a title, and tell the delimiter. */
record Header(Records.Source source, long row, List<String> names) {
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final int DEEPEST = 100;
    private static final Pattern SEPARATORS = Pattern.compile("[\\h\\s_-]+");

    /** Each need is the names that one column may have. The remedy ends the error for a column that is missing. */
    static Header find(Records.Source source, List<List<String>> needs, String remedy) {
        Header best = new Header(source, 0, List.of());
        List<InvalidInputException> failures = new ArrayList<>();
        for (char delimiter : DELIMITERS) {
            try {
                Header found = bestOf(source.with(delimiter), needs);
                best = found.beats(best, needs) ? found : best;
            } catch (InvalidInputException perhapsAnotherDelimiter) {
                failures.add(perhapsAnotherDelimiter);
            }
        }
        List<String> missing = best.unmet(needs);
        if (!missing.isEmpty()) {
            throw failures.size() == DELIMITERS.size()
                    ? failures.get(0)
                    : new InvalidInputException(source.file() + " has no column headed "
                            + String.join(", and none headed ", missing) + " in its first " + DEEPEST
                            + " rows; name the columns in a header" + remedy);
        }
        return best;
    }

    static boolean means(String heading, String name) {
        return keyOf(heading).equals(keyOf(name));
    }

    /** Opens the file just below this row. */
    Records below() {
        Records pass = new Records(source);
        while (pass.row() < row) {
            if (pass.next().isEmpty()) {
                pass.close();
                throw CsvFiles.changed(source.file());
            }
        }
        return pass;
    }

    /** Spreadsheets leave out empty cells at the end of a row. */
    static String cell(List<String> cells, int index) {
        return index < cells.size() ? cells.get(index) : "";
    }

    void requireNoMoreCells(List<String> cells, long line) {
        for (int index = names.size(); index < cells.size(); index++) {
            if (!Cells.isBlank(cells.get(index))) {
                throw complaint(
                        line,
                        index,
                        "the header ends before this cell; does a value hold the delimiter without quotes?");
            }
        }
    }

    InvalidInputException complaint(long line, int index, String problem) {
        return new InvalidInputException(place(line, index) + ": " + problem);
    }

    String place(long line, int index) {
        String heading = cell(names, index);
        return source.file() + ", row " + line + ", column " + (index + 1)
                + (heading.isEmpty() ? "" : " (" + heading + ")");
    }

    /** Returns the form in which names are compared. Case, spaces, hyphens and underscores make no difference. */
    static String keyOf(String heading) {
        String folded = SEPARATORS
                .matcher(heading)
                .replaceAll("")
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT);
        return Normalizer.normalize(folded, Normalizer.Form.NFC);
    }

    /** Returns the value of {@code --pair-by} that names the column with this heading. */
    static String pairByValue(String heading) {
        return heading.equals(RowOrder.BY_ORDER) ? "Order" : heading;
    }

    /** A title may be an input's name too, and then the header follows it. */
    private static Header bestOf(Records.Source source, List<List<String>> needs) {
        Header best = new Header(source, 0, List.of());
        try (Records records = new Records(source)) {
            for (List<String> cells = records.next();
                    !cells.isEmpty() && records.row() <= DEEPEST;
                    cells = records.next()) {
                Header next = new Header(
                        source, records.row(), cells.stream().map(Cells::strip).toList());
                if (best.unmet(needs).isEmpty()) {
                    return next.unmet(needs).isEmpty() && best.isOneCell() ? next : best;
                }
                best = next.unmet(needs).size() < best.unmet(needs).size() ? next : best;
            }
        } catch (InvalidInputException e) {
            // A fault below the header is reported when the rows are read.
            if (!best.unmet(needs).isEmpty()) {
                throw e;
            }
        }
        return best;
    }

    private static boolean meets(String heading, List<String> need) {
        return need.stream().anyMatch(name -> means(heading, name));
    }

    private boolean isOneCell() {
        return names.stream().filter(name -> !name.isEmpty()).count() == 1;
    }

    private boolean beats(Header other, List<List<String>> needs) {
        int gain = other.unmet(needs).size() - unmet(needs).size();
        return gain > 0 || (gain == 0 && names.size() > other.names.size());
    }

    private List<String> unmet(List<List<String>> needs) {
        return needs.stream()
                .filter(need -> names.stream().noneMatch(name -> meets(name, need)))
                .map(need -> need.get(0))
                .distinct()
                .toList();
    }
}
