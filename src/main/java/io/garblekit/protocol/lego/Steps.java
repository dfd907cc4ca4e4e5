package io.garblekit.protocol.lego;

/** The names of the messages, besides those of commitments and OT. */
final class Steps {
    static final String GATES = "garbled gates";
    static final String AUTHENTICATORS = "wire authenticators";
    static final String CUT = "the cut";
    static final String OT_STRINGS = "the strings of the checked OTs";
    static final String BUCKETS = "the buckets";
    static final String ACCEPTED = "the work is accepted";

    static final String CORRECTION = "e";
    static final String INPUT_KEYS = "the garbler's input keys";

    private Steps() {}
}
