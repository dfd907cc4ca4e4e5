package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A file's rows in the order of their ids, which is the same at all parties that have the same ids. */
final class IdOrder implements AutoCloseable {
    private final Columns columns;
    private final int index;
    private final Sorter sorter = new Sorter();
    private final Fingerprint ids = new Fingerprint();

    IdOrder(Columns columns, int index) {
        this.columns = columns;
        this.index = index;
    }

    /** Reads the rest of the records. Returns what is wrong with the ids, if anything, without quoting one. */
    Optional<String> sort(Records records) {
        for (List<String> cells = records.next(); !cells.isEmpty(); cells = records.next()) {
            String id = Cells.comparable(Header.cell(cells, index));
            if (id.isEmpty()) {
                return Optional.of(columns.header().place(records.row(), index)
                        + ": the id is blank; --pair-by needs one in every row");
            }
            sorter.add(id.getBytes(UTF_8), new Line(records.row(), cells).toBytes());
        }
        List<Long> rows = sorter.firstRepeat(entry -> ids.add(entry.key())).stream()
                .map(entry -> Line.fromBytes(entry.value()).row())
                .toList();
        return rows.isEmpty()
                ? Optional.empty()
                : Optional.of(columns.header().place(rows.get(1), index) + ": the id is repeated from row "
                        + rows.get(0) + "; --pair-by needs a different one in every row");
    }

    RowOrder.Column column() {
        String heading = columns.header().names().get(index);
        return new RowOrder.Column(Header.keyOf(heading), Header.pairByValue(heading), ids.hex(), () -> true);
    }

    /** Each call starts at the first again. */
    Supplier<Line> lines() {
        Iterator<Sorter.Entry> entries = sorter.sorted();
        return () -> Line.fromBytes(entries.next().value());
    }

    @Override
    public void close() {
        sorter.close();
    }
}
