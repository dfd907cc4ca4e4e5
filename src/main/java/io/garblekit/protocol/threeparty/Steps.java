package io.garblekit.protocol.threeparty;

import io.garblekit.channel.Step;

/** The names of the messages, in their order. */
final class Steps {
    static final Step COMMON_STRING = new Step("mrz15/common-string", "the common string");
    static final Step TAG_KEY = new Step("mrz15/tag-key", "the key of a garbler's tags");
    static final Step SHARES = new Step("mrz15/shares", "shares of the evaluator's input");
    static final Step CONTEXT = new Step("mrz15/context", "the context");
    static final Step SEED = new Step("mrz15/seed", "the garblers' seed");
    static final Step FIXED_WIRES = new Step("mrz15/fixed-wires", "which inputs are fixed");
    static final Step COMMITMENTS = new Step("mrz15/commitments", "commitments to input labels");
    static final Step KEY_COMMITMENTS = new Step("mrz15/key-commitments", "commitments to the mask's key");
    static final Step EARLY_OPENINGS = new Step("mrz15/early-openings", "masked openings of fixed inputs");
    static final Step OPENINGS = new Step("mrz15/openings", "openings of input labels");
    static final Step TABLES = new Step("mrz15/tables", "garbled tables");
    static final Step DECODING = new Step("mrz15/decoding", "soft-decoding bits");
    static final Step TAGS = new Step("mrz15/tags", "the tags of the other half");
    static final Step SPENT = new Step("mrz15/spent", "the records that a garbler has spent");
    static final Step KEY_PART = new Step("mrz15/key-part", "a part of the mask's key");
    static final Step OUTPUT_LABELS = new Step("mrz15/output-labels", "output labels");

    private Steps() {}
}
