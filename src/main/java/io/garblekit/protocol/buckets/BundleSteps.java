package io.garblekit.protocol.buckets;

import io.garblekit.channel.Step;

/** The names of the messages that carry and open bundles. */
public final class BundleSteps {
    public static final Step CUT = new Step("bundle/cut", "the cut");
    public static final Step TABLES = new Step("bundle/tables", "masked tables");
    public static final Step HEADER = new Step("bundle/header", "a circuit's commitments");
    public static final Step DIGESTS = new Step("bundle/digests", "the digests of circuits");
    public static final Step SEEDS = new Step("bundle/seeds", "the checked circuits' seeds");
    public static final Step CHECKED = new Step("bundle/checked", "more circuits are checked");
    public static final Step ACCEPTED = new Step("bundle/accepted", "the batch is accepted");

    public static final Step LABELS = new Step("bundle/labels", "input labels");
    public static final Step TABLE_KEY = new Step("bundle/table-key", "a table key");

    private BundleSteps() {}
}
