package io.garblekit.csv;

import static java.util.Objects.requireNonNull;

import io.garblekit.concurrent.Resources;
import io.garblekit.io.FileErrors;
import io.garblekit.memory.Bits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file with a column for each input and a row for each execution. It is checked whole, and then read again in batches. */
public final class InputFile implements AutoCloseable {
    static final int MAX_ROWS = 2_000_000_000;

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

        Header header =
                Header.find(source, needs.stream().map(Need::names).toList(), ", or give a fixed value with --input");
        this.columns = Columns.of(header, needs, taken);
        TypedColumn.settle(
                header,
                columns.inputs().stream()
                        .flatMap(input -> input.typed().stream())
                        .toList());
        try (Records firstPass = columns.header().below()) {
            this.survey = new Survey(columns, firstPass);
        }
        this.records = columns.header().below();
    }

    /** Reads and checks the whole file. {@code taken} has the names that no column may have, each with the reason. */
    public static InputFile open(Path file, List<Need> needs, Map<String, String> taken) {
        return new InputFile(
                CsvFiles.open(
                        file,
                        needs.stream().mapToInt(need -> need.port().width()).sum()),
                needs,
                taken);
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
        return isLegacy() ? Optional.of(CsvFiles.legacyCaveat(file)) : Optional.empty();
    }

    /** Excel garbles UTF-8 that has no mark, and other programs trip over one, so it goes only where Excel has been. */
    public boolean wantsByteOrderMark() {
        return isLegacy() || (CsvFiles.hasByteOrderMark(columns.header().source()) && !survey.carriesOnlyAscii());
    }

    /** Zeros for every input that it gives. */
    public Map<String, Bits> blankRow() {
        return columns.inputs().stream()
                .collect(Collectors.toMap(
                        Columns.Input::name, input -> Bits.zeros(input.port().width())));
    }

    public void requireNoTotals() {
        survey.totals().ifPresent(found -> {
            throw found.refusal(columns.header().source());
        });
    }

    /** Sorts a copy of the rows by this column. Returns what is wrong with its ids, if anything. */
    public Optional<String> sortByIds(String column) {
        IdOrder order = new IdOrder(columns, columns.indexOfIds(column));
        idOrder = order;
        try (Records pass = columns.header().below()) {
            Optional<String> fault = order.sort(pass);
            requireUnchanged();
            return fault;
        }
    }

    /** Returns what the peers' files are compared with: the ids after {@link #sortByIds}, and else every named column but the inputs. */
    public List<RowOrder.Column> comparedColumns() {
        return idOrder != null ? List.of(idOrder.column()) : survey.named().forOrderTest(columns.header()::below);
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
            throw CsvFiles.changed(file);
        }
    }

    private boolean isLegacy() {
        return CsvFiles.isLegacy(columns.header().source()) && !survey.carriesOnlyAscii();
    }

    private Line nextInFile() {
        List<String> cells = records.next();
        if (cells.isEmpty()) {
            throw CsvFiles.changed(file);
        }
        return new Line(records.row(), cells);
    }

    private static List<String> carriedOf(List<String> cells, List<Integer> carried) {
        List<String> kept = new ArrayList<>(carried.size());
        for (int index : carried) {
            kept.add(Header.cell(cells, index));
        }
        return kept;
    }

    private static String stampOf(Path file) {
        return FileErrors.OF_INPUT.get("read", file, () -> Files.size(file) + " " + Files.getLastModifiedTime(file));
    }
}
