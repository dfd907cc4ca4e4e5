package io.garblekit.protocol.authenticated;

import io.garblekit.channel.Step;

/** The shares and the triples have steps of their own. */
final class Steps {
    static final Step INPUT_MASKS = new Step("authenticated/input-masks", "the input masks");
    static final Step TABLES = new Step("authenticated/tables", "garbled tables");
    static final Step LOWEST_BITS = new Step("authenticated/lowest-bits", "the labels' lowest bits");
    static final Step MASKED_INPUTS = new Step("authenticated/masked-inputs", "the evaluator's masked inputs");
    static final Step INPUT_LABELS = new Step("authenticated/input-labels", "input labels");
    static final Step CHALLENGE = new Step("authenticated/challenge", "the challenge of the zero check");
    static final Step MASKED_VALUES = new Step("authenticated/masked-values", "the gates' masked values");
    static final Step LABEL_HASH = new Step("authenticated/label-hash", "the hash of the gates' labels");
    static final Step ZERO_SUM = new Step("authenticated/zero-sum", "the sum of the zero check");
    static final Step OUTPUT_MASKS = new Step("authenticated/output-masks", "the output masks");

    private Steps() {}
}
