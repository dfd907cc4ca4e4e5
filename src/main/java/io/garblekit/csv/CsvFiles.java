package io.garblekit.csv;

import io.garblekit.io.FileErrors;
import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BOMInputStream;
import org.mozilla.universalchardet.UniversalDetector;

/** Finds out what kind of text a file of rows is. */
final class CsvFiles {
    /** Beside the values' own digits. A spreadsheet's cell holds half as many. */
    private static final int MAX_TEXT_IN_ROW = 65_536;

    /** What Excel's plain "CSV" is in western Europe and the Americas. */
    private static final String LEGACY = "windows-1252";

    private static final Pattern WORKBOOK = Pattern.compile("504b0304|d0cf11e0");

    private CsvFiles() {}

    /** Refuses a workbook. The values of one row may take so many characters. */
    static Records.Source open(Path file, int valueCharacters) {
        if (WORKBOOK.matcher(startOf(file)).matches()) {
            throw new InvalidInputException(file + " is a workbook or an archive; save the sheet as CSV");
        }
        return new Records.Source(file, charsetOf(file), ',', MAX_TEXT_IN_ROW + valueCharacters);
    }

    static boolean isLegacy(Records.Source source) {
        return source.charset().name().equals(LEGACY);
    }

    static String legacyCaveat(Path file) {
        return file + " is not UTF-8, and is read as " + LEGACY + "; if its text comes out wrong, save it as UTF-8";
    }

    static boolean hasByteOrderMark(Records.Source source) {
        try (BOMInputStream bytes = source.open()) {
            return bytes.hasBOM();
        } catch (IOException e) {
            throw InvalidInputException.cannot("read", source.file(), e);
        }
    }

    static InvalidInputException changed(Path file) {
        return new InvalidInputException(file + " has changed during the run");
    }

    /** The detector tells Unicode reliably, but not one old code page from another in the little text that rows have. */
    private static Charset charsetOf(Path file) {
        return FileErrors.OF_INPUT.get(
                "read",
                file,
                () -> Charset.forName(Optional.ofNullable(UniversalDetector.detectCharset(file))
                        .filter(name -> name.startsWith("UTF"))
                        .orElse(LEGACY)));
    }

    /** Returns the first four bytes, in hex. */
    private static String startOf(Path file) {
        if (file.toString().equals("-") || (Files.exists(file) && !Files.isRegularFile(file))) {
            throw new InvalidInputException(
                    file + " is not a regular file; the rows are read twice, to check them all before any is used");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return HexFormat.of().formatHex(in.readNBytes(4));
        } catch (IOException e) {
            throw InvalidInputException.cannot("read", file, e);
        }
    }
}
