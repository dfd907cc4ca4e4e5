package io.garblekit.protocol.lego;

import io.garblekit.channel.Step;

/** The names of the messages, besides those of commitments and OT. */
final class Steps {
    static final Step GATES = new Step("nst17/gates", "garbled gates");
    static final Step AUTHENTICATORS = new Step("nst17/authenticators", "wire authenticators");
    static final Step CUT = new Step("nst17/cut", "the cut");
    static final Step OT_STRINGS = new Step("nst17/ot-strings", "the strings of the checked OTs");
    static final Step BUCKETS = new Step("nst17/buckets", "the buckets");
    static final Step ACCEPTED = new Step("nst17/accepted", "the work is accepted");

    static final Step CORRECTION = new Step("nst17/correction", "e");
    static final Step INPUT_KEYS = new Step("nst17/input-keys", "the garbler's input keys");

    private Steps() {}
}
