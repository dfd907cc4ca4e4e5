package io.garblekit.protocol.dualex;

import io.garblekit.channel.Step;

/** The names of the messages, besides those of bundles, OT and PSI. */
final class Steps {
    static final Step CHOICE_PROOFS = new Step("rr16/choice-proofs", "proofs of the OT choices");
    static final Step DIFFERENCES = new Step("rr16/differences", "δ, the differences of the OT choices");
    static final Step AGGREGATED_OT = new Step("rr16/aggregated-ot", "aggregated OT messages");
    static final Step RANDOM_LABELS = new Step("rr16/random-labels", "labels of the pads");
    static final Step TRANSLATIONS = new Step("rr16/translations", "output translations");

    static final Step MASKED_INPUT = new Step("rr16/masked-input", "the masked input");
    static final Step LABEL_SEED = new Step("rr16/label-seed", "the seed of the bucket's labels");

    private Steps() {}
}
