package io.garblekit.csv;

import java.util.regex.Pattern;

/** The words with which spreadsheets and people mark a row of totals. */
final class TotalsWords {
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

    private TotalsWords() {}

    static boolean isLabel(String cell) {
        String text = Cells.strip(cell);
        return text.length() >= SHORTEST_LABEL
                && text.length() <= LONGEST_LABEL
                && !Character.isDigit(text.charAt(0))
                && LABEL.matcher(text).matches();
    }

    static boolean isMentionedIn(String cell) {
        return MENTION.matcher(cell).find();
    }
}
