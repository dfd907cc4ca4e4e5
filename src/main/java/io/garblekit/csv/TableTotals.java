package io.garblekit.csv;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices a row of totals in a table's file. A table may have nulls, and a customer called Suma, so a label alone is not
 * enough: the row must also have a sum, or lack what all rows above it have.
 */
final class TableTotals {
    private final List<TypedColumn> columns;
    private final List<Integer> inKeys;
    private final BigDecimal[] sums;
    private final int[] addends;

    /** The file's columns that have been filled in every row so far. */
    private final BitSet filled = new BitSet();

    private Optional<Totals.Finding> certain = Optional.empty();
    private Optional<Totals.Finding> ifLast = Optional.empty();

    /** The columns at these places belong to keys, in which 3 may well follow 1 and 2. */
    TableTotals(Header header, List<TypedColumn> columns, List<Integer> inKeys) {
        this.inKeys = inKeys;
        this.columns = columns;
        this.sums = new BigDecimal[columns.size()];
        this.addends = new int[columns.size()];
        Arrays.fill(sums, BigDecimal.ZERO);
        filled.set(0, header.names().size());
    }

    boolean isLabelled(List<String> cells) {
        return cells.stream()
                .anyMatch(
                        cell -> TotalsWords.isLabel(cell) && columns.stream().noneMatch(column -> column.lists(cell)));
    }

    void see(Line line, List<@Nullable Object> values) {
        int mostAddends = 0;
        boolean areAllSums = true;
        for (int column = 0; column < sums.length; column++) {
            if (values.get(column) instanceof BigDecimal number && !inKeys.contains(column)) {
                boolean isSum = number.compareTo(sums[column]) == 0;
                mostAddends = Math.max(mostAddends, isSum ? addends[column] : 0);
                areAllSums &= isSum;
                sums[column] = sums[column].add(number);
                addends[column] += Math.abs(number.signum());
            }
        }
        List<String> cells = line.cells();
        BitSet lacking = new BitSet();
        filled.stream()
                .filter(index -> Cells.isBlank(Header.cell(cells, index)))
                .forEach(lacking::set);
        filled.andNot(lacking);

        boolean isUnlikeTheRest = !lacking.isEmpty();
        if (certain.isEmpty() && isLabelled(cells) && (mostAddends > 0 || isUnlikeTheRest)) {
            certain = Optional.of(new Totals.Finding(line.row(), Totals.LABELLED));
        }
        boolean isTelling = mostAddends >= Totals.TELLING_ADDENDS
                || (mostAddends >= 2 && isUnlikeTheRest && areAllSums)
                || (mostAddends >= 2 && cells.stream().anyMatch(TotalsWords::isMentionedIn));
        ifLast = isTelling ? Optional.of(new Totals.Finding(line.row(), Totals.SUMMED)) : Optional.empty();
    }

    Optional<Totals.Finding> finding() {
        return certain.or(() -> ifLast);
    }
}
