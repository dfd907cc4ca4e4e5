package io.garblekit.csv;

import static java.util.Objects.requireNonNull;

import io.garblekit.concurrent.Resources;
import io.garblekit.io.FileErrors;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.UniversalDetector;

/** A file with a column for each input and a row for each execution. It is checked whole, and then read again in batches. */
public final class InputFile implements AutoCloseable {
    static final int MAX_ROWS = 2_000_000_000;

    /** Beside the values' own digits. A spreadsheet's cell holds half as many. */
    private static final int MAX_TEXT_IN_ROW = 65_536;

    /** What Excel's plain "CSV" is in western Europe and the Americas. */
    private static final String LEGACY = "windows-1252";

    private static final Pattern WORKBOOK = Pattern.compile("504b0304|d0cf11e0");
    /** {@code values} are by the names that the needs gave. */
    public record Row(Map<String, Bits> values, List<String> carried) {}

    private final Path file;
    private final String stamp;

    private final Columns columns;
    private final Survey survey;
    private final Records records;
    private Supplier<Line> lines = this::nextInFile;
    private @Nullable IdOrder idOrder;

    private InputFile(Records.Source source, List<Need> needs, Map<String, String> taken) {
        this.file = source.file();
        this.stamp = stampOf(file);

        this.columns = Columns.of(Header.find(source, needs), needs, taken);
        try (Records firstPass = belowHeader()) {
            this.survey = new Survey(columns, firstPass);
        }
        this.records = belowHeader();
    }

    /** Reads and checks the whole file. {@code taken} has the names that no column may have, each with the reason. */
    public static InputFile open(Path file, List<Need> needs, Map<String, String> taken) {
        if (WORKBOOK.matcher(startOf(file)).matches()) {
            throw new InvalidInputException(file + " is a workbook or an archive; save the sheet as CSV");
        }
        int rowLimit = MAX_TEXT_IN_ROW
                + needs.stream().mapToInt(need -> need.port().width()).sum();
        return new InputFile(new Records.Source(file, charsetOf(file), ',', rowLimit), needs, taken);
    }

    public int rows() {
        return survey.rows();
    }

    public String digest() {
        return survey.digest();
    }

    public List<String> carriedNames() {
        return carriedOf(columns.header().names(), survey.carried());
    }

    /** Returns what was guessed, if anything. */
    public Optional<String> caveat() {
        return isLegacy()
                ? Optional.of(file + " is not UTF-8, and is read as " + LEGACY
                        + "; if its text comes out wrong, save it as UTF-8")
                : Optional.empty();
    }

    /** Excel garbles UTF-8 that has no mark, and other programs trip over one, so it goes only where Excel has been. */
    public boolean wantsByteOrderMark() {
        try (BOMInputStream bytes = columns.header().source().open()) {
            return isLegacy() || (bytes.hasBOM() && !survey.carriesOnlyAscii());
        } catch (IOException e) {
            throw InvalidInputException.cannot("read", file, e);
        }
    }

    /** Zeros for every input that it gives. */
    public Map<String, Bits> blankRow() {
        return columns.inputs().stream()
                .collect(Collectors.toMap(
                        Columns.Input::name, input -> Bits.zeros(input.port().width())));
    }

    public void requireNoTotals() {
        survey.totals().ifPresent(found -> {
            throw columns.header()
                    .source()
                    .complaint(found.row(), found.reason() + "; delete it or, if it is data, give --totals data");
        });
    }

    /** Sorts a copy of the rows by this column. Returns what is wrong with its ids, if anything. */
    public Optional<String> sortByIds(String column) {
        IdOrder order = new IdOrder(columns, columns.indexOfIds(column));
        idOrder = order;
        try (Records pass = belowHeader()) {
            Optional<String> fault = order.sort(pass);
            requireUnchanged();
            return fault;
        }
    }

    /** Returns what the peers' files are compared with: the ids after {@link #sortByIds}, and else every named column but the inputs. */
    public List<RowOrder.Column> comparedColumns() {
        return idOrder != null ? List.of(idOrder.column()) : survey.named().forOrderTest(this::belowHeader);
    }

    /** Makes the rows come as {@link #sortByIds} has sorted them. Returns the place of each in the file, from the first on. */
    public LongSupplier readInIdOrder() {
        IdOrder order = requireNonNull(idOrder);
        lines = order.lines();
        Supplier<Line> again = order.lines();
        return () -> again.get().row();
    }

    public void skip(long count) {
        Stream.generate(lines).limit(count).forEach(skipped -> {});
    }

    public List<Row> read(int count) {
        List<Integer> carried = survey.carried();
        List<Row> rows = new ArrayList<>();
        while (rows.size() < count) {
            Line line = lines.get();
            rows.add(new Row(columns.valuesOf(line.cells(), line.row()), carriedOf(line.cells(), carried)));
        }
        requireUnchanged();
        return rows;
    }

    @Override
    public void close() {
        Resources.closeAll(idOrder == null ? List.of(records) : List.of(idOrder, records));
    }

    private void requireUnchanged() {
        if (!stampOf(file).equals(stamp)) {
            throw changed();
        }
    }

    private boolean isLegacy() {
        return columns.header().source().charset().name().equals(LEGACY) && !survey.carriesOnlyAscii();
    }

    private Line nextInFile() {
        List<String> cells = records.next();
        if (cells.isEmpty()) {
            throw changed();
        }
        return new Line(records.row(), cells);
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

    private InvalidInputException changed() {
        return new InvalidInputException(file + " has changed during the run");
    }

    private Records belowHeader() {
        Records pass = new Records(columns.header().source());
        while (pass.row() < columns.header().row()) {
            if (pass.next().isEmpty()) {
                pass.close();
                throw changed();
            }
        }
        return pass;
    }

    private static List<String> carriedOf(List<String> cells, List<Integer> carried) {
        return carried.stream().map(index -> Columns.cell(cells, index)).toList();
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

    private static String stampOf(Path file) {
        return FileErrors.OF_INPUT.get("read", file, () -> Files.size(file) + " " + Files.getLastModifiedTime(file));
    }
}
