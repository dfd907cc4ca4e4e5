package io.garblekit.csv;

import io.garblekit.security.InvalidInputException;
import io.garblekit.sql.Query;
import io.garblekit.sql.TableRows;
import io.garblekit.sql.plan.RowChecks;
import io.garblekit.sql.plan.TableDefinition;
import io.garblekit.table.TableCircuit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A party's table, from a CSV file with a header. All of it is read and checked at once. */
public final class TableFile {
    private final Header header;
    private final List<TypedColumn> columns;
    private final List<List<@Nullable Object>> values = new ArrayList<>();
    private final List<Long> lines = new ArrayList<>();
    private final TableTotals totals;
    private final TableRows rows;

    /** The first blank row that could be one of nulls, or 0. */
    private long doubtfulRow;

    public TableFile(Query query, String name, Path file, boolean totalsAreData) {
        TableDefinition table = query.table(name);
        Records.Source source = CsvFiles.open(
                file,
                table.columns().stream()
                        .mapToInt(column -> column.type().width())
                        .sum());
        this.header = Header.find(
                source,
                table.columns().stream().map(column -> List.of(column.name())).toList(),
                "");
        this.columns = table.columns().stream()
                .map(column -> new TypedColumn(header, indexOf(column.name()), column.type()))
                .toList();
        this.totals = new TableTotals(
                header,
                columns,
                table.keys().stream().flatMap(List::stream).map(table::indexOf).toList());
        TypedColumn.settle(header, columns);
        read();
        if (!totalsAreData) {
            totals.finding().ifPresent(found -> {
                throw found.refusal(source);
            });
        }
        this.rows = query.rows(name, values, new RowChecks.Places() {
            @Override
            public String row(int row) {
                return "row " + lines.get(row);
            }

            @Override
            public String cell(int row, int column) {
                return header.place(lines.get(row), columns.get(column).index);
            }
        });
    }

    public TableRows rows() {
        return rows;
    }

    /** Returns what was guessed, if anything. */
    public Optional<String> caveat() {
        boolean matters = CsvFiles.isLegacy(header.source())
                && values.stream()
                        .flatMap(List::stream)
                        .anyMatch(value -> value instanceof String text && !text.matches("\\p{ASCII}*"));
        return matters ? Optional.of(CsvFiles.legacyCaveat(header.source().file())) : Optional.empty();
    }

    /** Returns whether Excel has saved it, which garbles UTF-8 that has no mark. */
    public boolean isFromExcel() {
        return caveat().isPresent() || CsvFiles.hasByteOrderMark(header.source());
    }

    private int indexOf(String name) {
        List<Integer> exact = IntStream.range(0, header.names().size())
                .filter(index -> header.names().get(index).equalsIgnoreCase(name))
                .boxed()
                .toList();
        List<Integer> found = exact.isEmpty()
                ? IntStream.range(0, header.names().size())
                        .filter(index -> Header.means(header.names().get(index), name))
                        .boxed()
                        .toList()
                : exact;
        if (found.size() > 1) {
            throw header.complaint(header.row(), found.get(1), "another column could be " + name + " too; rename one");
        }
        return found.get(0);
    }

    private void read() {
        List<Rounding> roundings =
                columns.stream().map(column -> new Rounding()).toList();
        try (Records records = header.below()) {
            for (List<String> cells = records.next(this::blank); !cells.isEmpty(); cells = records.next(this::blank)) {
                requireNoDoubt();
                add(new Line(records.row(), cells));
                for (int column = 0; column < columns.size(); column++) {
                    roundings.get(column).see(Header.cell(cells, columns.get(column).index), records.row());
                }
            }
        }
        if (header.names().size() > 1) {
            requireNoDoubt();
        }
        IntStream.range(0, columns.size())
                .forEach(column -> roundings.get(column).requireNone(header, columns.get(column).index));
    }

    private void add(Line line) {
        header.requireNoMoreCells(line.cells(), line.row());
        if (values.size() == TableCircuit.MAX_ROWS) {
            throw header.source().complaint(line.row(), "a table has at most " + TableCircuit.MAX_ROWS + " rows");
        }
        if (line.cells().equals(header.names())) {
            throw header.source().complaint(line.row(), "it repeats the header; delete it");
        }
        List<@Nullable Object> row = new ArrayList<>(columns.size());
        for (TypedColumn column : columns) {
            try {
                row.add(column.valueIn(line.cells()));
            } catch (InvalidInputException e) {
                boolean mayBeTotals = totals.isLabelled(line.cells());
                throw header.complaint(
                        line.row(),
                        column.index,
                        e.getMessage() + (mayBeTotals ? ". If this is a row of totals, delete it" : ""));
            }
        }
        totals.see(line, row);
        values.add(row);
        lines.add(line.row());
    }

    /** A blank row can be one of nulls only if every column may be null. In a single column, programs write that as two quotes. */
    private void blank(long row, Records.Blank kind) {
        boolean isSingle = header.names().size() == 1;
        if (isSingle && kind == Records.Blank.ONE_EMPTY_CELL) {
            add(new Line(row, List.of("")));
        } else if (doubtfulRow == 0
                && columns.stream().allMatch(TypedColumn::mayBeNull)
                && (isSingle || kind == Records.Blank.EMPTY_CELLS)) {
            doubtfulRow = row;
        }
    }

    private void requireNoDoubt() {
        if (doubtfulRow != 0) {
            throw header.complaint(
                    doubtfulRow,
                    columns.get(0).index,
                    "the whole row is empty, so it may be a blank row or one of nulls; delete it, or write "
                            + TypedColumn.NULL_MARK + " in this cell");
        }
    }
}
