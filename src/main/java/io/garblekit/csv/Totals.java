package io.garblekit.csv;

import static java.util.Objects.requireNonNull;

import io.garblekit.circuit.Port;
import io.garblekit.memory.Bits;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Notices the first row that is labelled as one of totals, or has no label of its own and the sums of the rows above it. */
final class Totals {
    private static final String WORDS = "(?:grand |running |sub[ -]?)?totals?|sums?|(?:gesamt|zwischen|end)?summe"
            + "|gesamt(?:ergebnis|betrag)?|insgesamt|(?:sous-)?total(?: général| general| geral)?|somme"
            + "|totale(?: complessivo)?|(?:eind|sub)?totaal|totalt|summa|suma|razem|celkem|итого|всего|合计|总计|合計|総計|합계";
    private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;

    /** The word alone, or with a year, a remark in brackets or a currency. */
    private static final Pattern LABEL =
            Pattern.compile("[*= ]*+(?:" + WORDS + ")(?: \\d{4}| ?\\([^)]*+\\)| (?-i:[A-Z]{3}))?[*=:. ]*+", FLAGS);

    /** A firm's name may have the word too, so this counts only beside the sums. */
    private static final Pattern MENTION = Pattern.compile("(?<!\\p{L})(?:" + WORDS + ")(?!\\p{L})", FLAGS);

    private static final int SHORTEST_LABEL = 2;
    private static final int LONGEST_LABEL = 48;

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

    static boolean isLabel(String cell) {
        String text = Cells.strip(cell);
        return text.length() >= SHORTEST_LABEL
                && text.length() <= LONGEST_LABEL
                && !Character.isDigit(text.charAt(0))
                && LABEL.matcher(text).matches();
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
        if (others.stream().anyMatch(index -> isLabel(Columns.cell(cells, index)))) {
            certain = Optional.of(new Finding(line.row(), LABELLED));
        } else if (addends > 0 && (lacksLabel(cells, labels) || mentionsTotal(cells))) {
            certain = Optional.of(new Finding(line.row(), SUMMED));
        } else if (matching == sums.size() && addends >= (hasNoText(cells) ? 2 : TELLING_ADDENDS)) {
            ifLast = Optional.of(new Finding(line.row(), SUMMED));
        }
    }

    /** For when all rows have been seen. */
    Optional<Finding> finding() {
        return certain.or(() -> ifLast);
    }

    private static boolean lacksLabel(List<String> cells, BitSet labels) {
        return labels.stream().anyMatch(index -> Cells.isBlank(Columns.cell(cells, index)));
    }

    private boolean mentionsTotal(List<String> cells) {
        return others.stream()
                .anyMatch(index -> MENTION.matcher(Columns.cell(cells, index)).find());
    }

    private boolean hasNoText(List<String> cells) {
        return others.stream().allMatch(index -> Cells.isBlank(Columns.cell(cells, index)));
    }
}
