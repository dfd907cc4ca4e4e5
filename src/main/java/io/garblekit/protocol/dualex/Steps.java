package io.garblekit.protocol.dualex;

/** The names of the messages, besides those of bundles, OT and PSI. */
final class Steps {
    static final String CHOICE_PROOFS = "proofs of the OT choices";
    static final String DIFFERENCES = "δ, the differences of the OT choices";
    static final String AGGREGATED_OT = "aggregated OT messages";
    static final String RANDOM_LABELS = "labels of the pads";
    static final String TRANSLATIONS = "output translations";

    static final String MASKED_INPUT = "the masked input";
    static final String LABEL_SEED = "the seed of the bucket's labels";

    private Steps() {}
}
