package io.garblekit.csv;

import io.garblekit.circuit.Port;
import io.garblekit.config.ValueText;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.io.function.Uncheck;

/** Values and text as spreadsheets write them, and as they must be written for one. */
final class Cells {
    private static final Pattern PADDING = Pattern.compile("^[\\h\\s]++|(?<![\\h\\s])[\\h\\s]++$");
    private static final Pattern KEPT_AS_TEXT = Pattern.compile("'(.*)|=\"(.*)\"");
    private static final Pattern SCIENTIFIC = Pattern.compile("-?\\d+([.,]\\d+[eE][+-]?|[eE][+-])\\d+");
    private static final Pattern GROUPED = Pattern.compile("-?\\d{1,3}(?:[.,'\\h]\\d{3})++");
    private static final Pattern WITH_ZERO_CENTS = Pattern.compile("(-?\\d+)[.,]00?");
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Pattern FORMULA =
            Pattern.compile("[\\t\\r].*|[\\h\\s]*+(?!-\\d+([.,]\\d+(E-?\\d+)?)?\\z)[=+@-].*", Pattern.DOTALL);

    /** What would be altered as a number, or split where another delimiter is expected. */
    private static final Pattern BETTER_QUOTED =
            Pattern.compile("0\\d+|-?\\d{16,}|\\d+[eE]\\d+|[^;\\t]*+[;\\t].*", Pattern.DOTALL);

    private static final CSVFormat PLAIN =
            CSVFormat.RFC4180.builder().setRecordSeparator('\n').get();
    private static final CSVFormat QUOTED =
            PLAIN.builder().setQuoteMode(QuoteMode.ALL).get();
    /** A spreadsheet keeps so many digits of a number. */
    private static final int EXACT_DIGITS = 15;

    private static final String REMEDY = "; format the column as text before the values go in";

    private Cells() {}

    /** Strips white space, and no-break spaces too. */
    static String strip(String cell) {
        boolean bare = cell.isEmpty()
                || (Character.isLetterOrDigit(cell.charAt(0))
                        && Character.isLetterOrDigit(cell.charAt(cell.length() - 1)));
        return bare ? cell : PADDING.matcher(cell).replaceAll("");
    }

    static boolean isBlank(String cell) {
        return strip(cell).isEmpty();
    }

    static Bits parse(Port port, String cell) {
        if (isPlainNumber(cell)
                && port.format() != Port.Format.BYTES
                && port.type().isEmpty()) {
            return port.fromNumber(BigInteger.valueOf(Long.parseLong(cell)));
        }
        String text = textOf(cell);
        InvalidInputException.unless(!text.isEmpty(), "the cell is empty");
        requireNotScientific(text);
        if (port.format() == Port.Format.BYTES) {
            InvalidInputException.unless(
                    text.length() >= port.width() / 4 || !DIGITS.matcher(text).matches(),
                    "it takes " + port.width() / 4 + " hex digits, and has " + text.length()
                            + ", so a spreadsheet may have dropped its leading zeros" + REMEDY);
            return ValueText.parse(port, text);
        }
        InvalidInputException.unless(
                !GROUPED.matcher(text).matches(),
                "the number has a thousands separator or a fraction; format the column as plain whole numbers");
        if (port.width() == 1 && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return text.equalsIgnoreCase("true") ? Bits.ones(1) : Bits.zeros(1);
        }
        return ValueText.parse(port, withoutZeroCents(text));
    }

    static void requireNotScientific(String text) {
        InvalidInputException.unless(
                !SCIENTIFIC.matcher(text).matches(),
                "a spreadsheet has turned the value into scientific notation, and digits may be lost" + REMEDY);
    }

    /** Returns text without a mark that only kept a spreadsheet from taking it for a number or a formula. */
    static String unguarded(String cell) {
        Matcher guarded = KEPT_AS_TEXT.matcher(cell);
        if (!guarded.matches()) {
            return cell;
        }
        String marked = guarded.group(1);
        return marked == null ? guarded.group(2) : marked.matches("[-=+@\\d].*") ? marked : cell;
    }

    /** Returns the form in which ids and other columns are compared: without what a spreadsheet adds to a value. */
    static String comparable(String cell) {
        return isPlainNumber(cell) ? cell : Normalizer.normalize(withoutZeroCents(textOf(cell)), Normalizer.Form.NFC);
    }

    static String withoutZeroCents(String text) {
        if (!text.endsWith("0")) {
            return text;
        }
        Matcher whole = WITH_ZERO_CENTS.matcher(text);
        return whole.matches() ? whole.group(1) : text;
    }

    /** Returns the rows as CSV in which no spreadsheet finds a formula. */
    static String toCsv(List<List<String>> rows) {
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            for (int index = 0; index < row.size(); index++) {
                String cell = row.get(index);
                if (isPlainNumber(cell)) {
                    text.append(index == 0 ? "" : PLAIN.getDelimiterString()).append(cell);
                } else {
                    CSVFormat format = BETTER_QUOTED.matcher(cell).matches() ? QUOTED : PLAIN;
                    Uncheck.accept(
                            format::print, FORMULA.matcher(cell).matches() ? "'" + cell : cell, text, index == 0);
                }
            }
            text.append(PLAIN.getRecordSeparator());
        }
        return text.toString();
    }

    /** Returns the text without padding, and without the marks that keep a number as text. */
    static String textOf(String cell) {
        String text = strip(cell);
        Matcher guarded = KEPT_AS_TEXT.matcher(text);
        return guarded.matches() ? strip(guarded.group(guarded.group(1) != null ? 1 : 2)) : text;
    }

    /** Most cells are a few digits with no leading zero. None of the patterns concerns those, and trying them all is slow. */
    private static boolean isPlainNumber(String cell) {
        boolean plain =
                cell.length() == 1 || (!cell.isEmpty() && cell.length() <= EXACT_DIGITS && cell.charAt(0) != '0');
        for (int at = 0; plain && at < cell.length(); at++) {
            plain = cell.charAt(at) >= '0' && cell.charAt(at) <= '9';
        }
        return plain;
    }
}
