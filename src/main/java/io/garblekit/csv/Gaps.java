package io.garblekit.csv;

/** Notices blank rows that may be records whose values are missing. To skip one of those would shift all rows below it. */
final class Gaps {
    private long firstEmptyLine = Long.MAX_VALUE;
    private long firstOneEmptyCell = Long.MAX_VALUE;
    private long firstEmptyCells = Long.MAX_VALUE;

    void see(long row, Records.Blank kind) {
        switch (kind) {
            case EMPTY_LINE -> firstEmptyLine = Math.min(firstEmptyLine, row);
            case ONE_EMPTY_CELL -> firstOneEmptyCell = Math.min(firstOneEmptyCell, row);
            case EMPTY_CELLS -> firstEmptyCells = Math.min(firstEmptyCells, row);
        }
    }

    /** Refuses such rows. It is for a file in which no other column has text in every row, so nothing tells a record from a blank. */
    void requireNone(Columns columns, long lastRow) {
        Records.Source source = columns.header().source();
        if (firstOneEmptyCell != Long.MAX_VALUE) {
            throw columns.header()
                    .complaint(firstOneEmptyCell, columns.inputs().get(0).index(), "the cell is empty");
        }
        if (firstEmptyCells < lastRow) {
            throw source.complaint(
                    firstEmptyCells,
                    "its cells are empty, which is ambiguous: it may be a blank row, or one whose values are missing;"
                            + " delete the row, or fill it in");
        }
        if (firstEmptyLine < lastRow && columns.inputs().size() == 1) {
            throw source.complaint(
                    firstEmptyLine,
                    "an empty line in a single column of values is ambiguous: it may be a blank line, or a missing value;"
                            + " delete the line, or fill it in");
        }
    }
}
