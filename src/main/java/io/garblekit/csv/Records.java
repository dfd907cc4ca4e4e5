package io.garblekit.csv;

import static java.util.Objects.requireNonNull;

import io.garblekit.io.FileErrors;
import io.garblekit.security.InvalidInputException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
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
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** One pass over a file's rows that are not blank. No error quotes a cell. */
final class Records implements AutoCloseable {
    /** How a file is read. {@code rowLimit} is in characters, and keeps a quote that is never closed from filling the memory. */
    record Source(Path file, Charset charset, char delimiter, int rowLimit) {
        /** Returns the file's bytes after its byte-order mark, if it has one. */
        BOMInputStream open() throws IOException {
            return BOMInputStream.builder()
                    .setPath(file)
                    .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get();
        }

        Source with(char other) {
            return new Source(file, charset, other, rowLimit);
        }

        InvalidInputException complaint(long row, String problem) {
            return new InvalidInputException(file + ", row " + row + ": " + problem);
        }
    }

    /** The ways in which a row can be blank. */
    enum Blank {
        /** Nothing but white space. */
        EMPTY_LINE,
        /** Two quotes, which is how programs write the empty cell of a single column. */
        ONE_EMPTY_CELL,
        /** Delimiters. */
        EMPTY_CELLS
    }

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
                    new InputStreamReader(source.open(), source.charset().newDecoder())));
        } catch (IOException e) {
            throw InvalidInputException.cannot("read", source.file(), e);
        }
        this.records = parser.iterator();
    }

    /** Returns the row of the last cells that were returned, as a spreadsheet numbers it. */
    long row() {
        return row;
    }

    /** Returns the next row's cells, or none at the end of the file. */
    List<String> next() {
        return next((blankRow, kind) -> {});
    }

    /** Returns the next row's cells, and reports the blank rows that it skips. */
    List<String> next(BiConsumer<Long, Blank> skipped) {
        try {
            while (records.hasNext()) {
                row++;
                charactersInRow = 0;
                CSVRecord record = records.next();
                List<String> cells = new ArrayList<>(record.size());
                boolean blank = true;
                for (String cell : record.values()) {
                    cells.add(cell == null ? "" : cell);
                    blank &= cell == null || Cells.isBlank(cell);
                }
                if (!blank) {
                    return cells;
                }
                skipped.accept(row, kindOfBlank(record));
            }
            return List.of();
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw new InvalidInputException(
                        source.file() + " is not text in UTF-8, UTF-16 or windows-1252; save it as CSV in UTF-8");
            } else if (e.getCause() instanceof CSVException) {
                throw source.complaint(row + 1, "a quote is never closed, or text follows it in the same cell");
            }
            throw InvalidInputException.cannot("read", source.file(), requireNonNull(e.getCause()));
        }
    }

    @Override
    public void close() {
        FileErrors.OF_INPUT.run("read", source.file(), parser::close);
    }

    private static Blank kindOfBlank(CSVRecord record) {
        if (record.size() > 1) {
            return Blank.EMPTY_CELLS;
        }
        return record.get(0) == null ? Blank.EMPTY_LINE : Blank.ONE_EMPTY_CELL;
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
