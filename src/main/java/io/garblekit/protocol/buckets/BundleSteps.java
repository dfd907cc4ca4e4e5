package io.garblekit.protocol.buckets;

/** The names of the messages that carry and open bundles. */
public final class BundleSteps {
    public static final String CUT = "the cut";
    public static final String TABLES = "masked tables";
    public static final String HEADER = "a circuit's commitments";
    public static final String SEEDS = "the checked circuits' seeds";
    public static final String CHECKED = "more circuits are checked";
    public static final String ACCEPTED = "the batch is accepted";

    public static final String LABELS = "input labels";
    public static final String TABLE_KEY = "a table key";

    private BundleSteps() {}
}
