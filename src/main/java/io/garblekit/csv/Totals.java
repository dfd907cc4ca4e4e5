package io.garblekit.csv;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Bits;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Notices the first row that is labelled as one of totals, or has no label of its own and the sums of the rows above it. */
final class Totals {
    /** A last row that is the sum of so many is taken for no coincidence, whatever its label. */
    private static final int TELLING_ADDENDS = 5;

    private static final String LABELLED = "it is labelled as a row of totals";
    private static final String SUMMED = "it has the sums of the rows above it, as a row of totals has";

    record Finding(long row, String reason) {}

    private static final class Sum {
        final Columns.Input input;
        BigInteger value = BigInteger.ZERO;
        long addends;

        Sum(Columns.Input input) {
            this.input = input;
        }
    }

    private final List<Integer> others;
    private final List<Sum> sums;
    private Optional<Finding> certain = Optional.empty();
    private Optional<Finding> ifLast = Optional.empty();

    Totals(Columns columns) {
        this.others = columns.others();
        this.sums = columns.inputs().stream()
                .filter(input -> input.port().format() != Port.Format.BYTES
                        && input.port().width() > 1)
                .map(Sum::new)
                .toList();
    }

    /** {@code labels} are the other columns that have text in every row above this one. */
    void see(Line line, Map<String, Bits> values, BitSet labels) {
        if (certain.isPresent()) {
            return;
        }
        int matching = 0;
        long addends = 0;
        for (Sum sum : sums) {
            BigInteger value = sum.input.port().toNumber(requireNonNull(values.get(sum.input.name())));
            if (value.equals(sum.value)) {
                matching++;
                addends = Math.max(addends, sum.addends);
            }
            sum.value = sum.value.add(value);
            sum.addends += value.signum() == 0 ? 0 : 1;
        }
        ifLast = Optional.empty();
        List<String> cells = line.cells();
        if (others.stream().anyMatch(index -> TotalsWords.isLabel(Columns.cell(cells, index)))) {
            certain = Optional.of(new Finding(line.row(), LABELLED));
        } else if (addends > 0 && (lacksLabel(cells, labels) || mentionsTotal(cells))) {
            certain = Optional.of(new Finding(line.row(), SUMMED));
        } else if (matching == sums.size() && addends >= (hasNoText(cells) ? 2 : TELLING_ADDENDS)) {
            ifLast = Optional.of(new Finding(line.row(), SUMMED));
        }
    }

    /** Returns the row of totals, if there is one, once all rows have been seen. */
    Optional<Finding> finding() {
        return certain.or(() -> ifLast);
    }

    private static boolean lacksLabel(List<String> cells, BitSet labels) {
        return labels.stream().anyMatch(index -> Cells.isBlank(Columns.cell(cells, index)));
    }

    private boolean mentionsTotal(List<String> cells) {
        return others.stream().anyMatch(index -> TotalsWords.isMentionedIn(Columns.cell(cells, index)));
    }

    private boolean hasNoText(List<String> cells) {
        return others.stream().allMatch(index -> Cells.isBlank(Columns.cell(cells, index)));
    }
}
