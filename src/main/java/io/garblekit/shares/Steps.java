package io.garblekit.shares;

import io.garblekit.channel.Step;

final class Steps {
    static final Step HALVES = new Step("shares/halves", "the leaky triples' half gates");
    static final Step FIRSTS_BITS = new Step("shares/firsts-bits", "the first party's bits of the leaky triples");
    static final Step SECONDS_BITS = new Step("shares/seconds-bits", "the second party's bits of the leaky triples");
    static final Step FIRSTS_HASH = new Step("shares/firsts-hash", "the first party's hash of the leaky triples");
    static final Step SECONDS_HASH = new Step("shares/seconds-hash", "the second party's hash of the leaky triples");
    static final Step SECONDS_COINS = new Step("shares/seconds-coins", "the second party's coins for the buckets");
    static final Step FIRSTS_COINS = new Step("shares/firsts-coins", "the first party's coins for the buckets");
    static final Step DIFFERENCES = new Step("shares/differences", "the opened bits of the buckets");
    static final Step CHALLENGE = new Step("shares/challenge", "the challenge for the opened bits");
    static final Step MAC_SUMS = new Step("shares/mac-sums", "the sums of the opened bits' MACs");
    static final Step OPENING = new Step("shares/opening", "opened shares");

    private Steps() {}
}
