package io.garblekit.csv;

import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The first pass over a file, which checks every value before any is used. */
final class Survey {
    private final Columns columns;
    private final List<Integer> others;
    private final List<Rounding> roundings;
    private final Totals totals;
    private final NamedColumns named;
    private final BitSet filled = new BitSet();

    /** The other columns that have text in every row so far. */
    private final BitSet labels = new BitSet();

    private final Fingerprint fingerprint = new Fingerprint();
    private boolean ascii = true;
    private int rows;

    Survey(Columns columns, Records records) {
        this.columns = columns;
        this.others = columns.others();
        this.roundings = columns.inputs().stream().map(input -> new Rounding()).toList();
        this.totals = new Totals(columns);
        this.named = new NamedColumns(columns);
        others.forEach(labels::set);
        columns.inputs().forEach(input -> fingerprint.add(input.name()));
        noteOthers(columns.header().names());
        Gaps gaps = new Gaps();
        long lastRow = 0;
        for (List<String> cells = records.next(gaps::see); !cells.isEmpty(); cells = records.next(gaps::see)) {
            lastRow = records.row();
            note(cells, lastRow);
        }
        if (rows == 0) {
            throw new InvalidInputException(columns.header().source().file() + " has no rows below its header");
        }
        if (labels.isEmpty()) {
            gaps.requireNone(columns, lastRow);
        }
        requireNoneRounded();
    }

    int rows() {
        return rows;
    }

    /** Returns the other columns, but for those that have neither a name nor any text. */
    List<Integer> carried() {
        return others.stream().filter(filled::get).toList();
    }

    Optional<Totals.Finding> totals() {
        return totals.finding();
    }

    NamedColumns named() {
        return named;
    }

    boolean carriesOnlyAscii() {
        return ascii;
    }

    /** Of what the rows mean, however the file was saved. */
    String digest() {
        return fingerprint.hex();
    }

    private void note(List<String> cells, long row) {
        if (rows == InputFile.MAX_ROWS) {
            throw columns.header().source().complaint(row, "a file can have at most " + InputFile.MAX_ROWS + " rows");
        }
        rows++;
        Map<String, Bits> values = columns.valuesOf(cells, row);
        values.values().forEach(fingerprint::add);
        totals.see(new Line(row, cells), values, labels);
        named.see(cells);
        for (int index : others) {
            if (Cells.isBlank(Header.cell(cells, index))) {
                labels.clear(index);
            }
        }
        for (int input = 0; input < roundings.size(); input++) {
            roundings
                    .get(input)
                    .see(Header.cell(cells, columns.inputs().get(input).index()), row);
        }
        noteOthers(cells);
    }

    private void noteOthers(List<String> cells) {
        for (int index : others) {
            String cell = Header.cell(cells, index);
            if (!cell.isEmpty()) {
                filled.set(index);
                fingerprint.add(index + " " + cell);
                ascii &= cell.chars().allMatch(character -> character < 0x80);
            }
        }
    }

    private void requireNoneRounded() {
        for (int input = 0; input < roundings.size(); input++) {
            roundings
                    .get(input)
                    .requireNone(columns.header(), columns.inputs().get(input).index());
        }
    }
}
