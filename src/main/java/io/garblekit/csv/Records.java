package io.garblekit.csv;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.TextFiles;
import io.garblekit.security.InvalidInputException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;

/** One pass over a file's rows that are not blank. No error quotes a cell. */
final class Records implements AutoCloseable {
    /** How a file is read. {@code rowLimit} is in characters, and keeps a quote that is never closed from filling the memory. */
    record Source(Path file, Charset charset, char delimiter, int rowLimit) {
        Source with(char other) {
            return new Source(file, charset, other, rowLimit);
        }

        InvalidInputException complaint(long row, String problem) {
            return new InvalidInputException(file + ", row " + row + ": " + problem);
        }
    }

    /** The bytes are not of this character set. */
    static final class EncodingException extends RuntimeException {}

    /** What the parser may have read beyond a row. */
    private static final int READ_AHEAD = 2 * 8192;

    private final Source source;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private long row;
    private int charactersInRow;

    Records(Source source) {
        this.source = source;
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(source.delimiter())
                .setIgnoreSurroundingSpaces(true)
                // In this mode an empty cell is read as null unless it is in quotes.
                .setQuoteMode(QuoteMode.ALL_NON_NULL)
                .get();
        try {
            this.parser = format.parse(new Limited(
                    TextFiles.open(Files.newInputStream(source.file()), source.charset(), CodingErrorAction.REPORT)));
        } catch (IOException e) {
            throw InvalidInputException.cannot("read", source.file(), e);
        }
        this.records = parser.iterator();
    }

    /** Of the last cells returned, as a spreadsheet numbers it. */
    long row() {
        return row;
    }

    /** Empty at the end of the file. */
    List<String> next() {
        return next((blankRow, kind) -> {});
    }

    /** The same, and reports the blank rows that it skips. */
    List<String> next(BiConsumer<Long, Gaps.Kind> skipped) {
        try {
            while (records.hasNext()) {
                row++;
                charactersInRow = 0;
                CSVRecord record = records.next();
                List<String> cells = new ArrayList<>(record.size());
                record.forEach(cell -> cells.add(cell == null ? "" : cell));
                if (!cells.stream().allMatch(Cells::isBlank)) {
                    return cells;
                }
                skipped.accept(row, kindOfBlank(record));
            }
            return List.of();
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw new EncodingException();
            } else if (e.getCause() instanceof CSVException) {
                throw source.complaint(row + 1, "a quote is never closed, or text follows it in the same cell");
            }
            throw InvalidInputException.cannot("read", source.file(), requireNonNull(e.getCause()));
        }
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw InvalidInputException.cannot("read", source.file(), e);
        }
    }

    private static Gaps.Kind kindOfBlank(CSVRecord record) {
        if (record.size() > 1) {
            return Gaps.Kind.EMPTY_CELLS;
        }
        return record.get(0) == null ? Gaps.Kind.EMPTY_LINE : Gaps.Kind.ONE_EMPTY_CELL;
    }

    private final class Limited extends FilterReader {
        Limited(Reader text) {
            super(text);
        }

        @Override
        public int read(char[] target, int offset, int length) throws IOException {
            int count = super.read(target, offset, length);
            charactersInRow += count;
            if (charactersInRow > source.rowLimit() + READ_AHEAD) {
                throw source.complaint(
                        row + 1, "it has more than " + source.rowLimit() + " characters; is a quote not closed?");
            }
            return count;
        }
    }
}
