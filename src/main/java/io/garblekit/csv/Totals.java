package io.garblekit.csv;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Notices the first row that is labelled as one of totals, or has no label of its own and the sums of the rows above it. */
final class Totals {
    /** A last row that is the sum of so many is taken for no coincidence, whatever its label. */
    static final int TELLING_ADDENDS = 5;

    static final String LABELLED = "it is labelled as a row of totals";
    static final String SUMMED = "it has the sums of the rows above it, as a row of totals has";

    record Finding(long row, String reason) {
        InvalidInputException refusal(Records.Source source) {
            return source.complaint(row, reason + "; delete it or, if it is data, give --totals data");
        }
    }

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
                .filter(input -> input.typed()
                        .map(TypedColumn::isExactNumber)
                        .orElse(input.port().format() != Port.Format.BYTES
                                && input.port().width() > 1))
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
            Object read = sum.input.port().toValue(requireNonNull(values.get(sum.input.name())));
            BigInteger value = read instanceof BigDecimal decimal
                    ? decimal.unscaledValue()
                    : (BigInteger) requireNonNullElse(read, BigInteger.ZERO);
            if (value.equals(sum.value)) {
                matching++;
                addends = Math.max(addends, sum.addends);
            }
            sum.value = sum.value.add(value);
            sum.addends += value.signum() == 0 ? 0 : 1;
        }
        ifLast = Optional.empty();
        List<String> cells = line.cells();
        if (others.stream().anyMatch(index -> TotalsWords.isLabel(Header.cell(cells, index)))) {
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
        return labels.stream().anyMatch(index -> Cells.isBlank(Header.cell(cells, index)));
    }

    private boolean mentionsTotal(List<String> cells) {
        return others.stream().anyMatch(index -> TotalsWords.isMentionedIn(Header.cell(cells, index)));
    }

    private boolean hasNoText(List<String> cells) {
        return others.stream().allMatch(index -> Cells.isBlank(Header.cell(cells, index)));
    }
}
