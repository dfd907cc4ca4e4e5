package io.garblekit.csv;

/** The values of {@code --pair-by}: a column's name, or one word. */
public final class PairBy {
    /** Spelt in any other way, it names a column. */
    public static final String ORDER = "order";

    private PairBy() {}

    /** Returns the value that names the column with this heading. */
    static String flagFor(String heading) {
        return heading.equals(ORDER) ? "Order" : heading;
    }
}
