package io.garblekit.protocol.threeparty;

/** The names of the messages, in their order. */
final class Steps {
    static final String COMMON_STRING = "the common string";
    static final String SHARES = "shares of the evaluator's input";
    static final String CONTEXT = "the context";
    static final String SEED = "the garblers' seed";
    static final String FIXED_WIRES = "which inputs are fixed";
    static final String COMMITMENTS = "commitments to input labels";
    static final String KEY_COMMITMENTS = "commitments to the mask's key";
    static final String EARLY_OPENINGS = "masked openings of fixed inputs";
    static final String OPENINGS = "openings of input labels";
    static final String TABLES = "garbled tables";
    static final String DECODING = "soft-decoding bits";
    static final String DIGEST = "the digest of the other half";
    static final String SPENT = "the records that a garbler has spent";
    static final String KEY_PART = "a part of the mask's key";
    static final String OUTPUT_LABELS = "output labels";

    private Steps() {}
}
