package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Step;

/** The first three steps are offline. The circuits and their labels travel under {@code BundleSteps}. */
final class Steps {
    static final Step CHALLENGE = new Step("lr15/challenge", "the challenge");
    static final Step CLAIM = new Step("lr15/claim", "a difference of masks");
    static final Step SPLIT_OPENING = new Step("lr15/split-opening", "opened halves of a mask");

    static final Step INPUT_CORRECTION = new Step("lr15/input-correction", "the correction of the evaluator's input");
    static final Step POSITIONS = new Step("lr15/positions", "the garbler's masked input");
    static final Step CIPHERTEXTS = new Step("lr15/ciphertexts", "shares of the recovery secret");
    static final Step SECRET_HASH = new Step("lr15/secret-hash", "the hash of the recovery secret");
    static final Step GUESS_CORRECTION = new Step("lr15/guess-correction", "the correction of the evaluator's guess");
    static final Step SECRET = new Step("lr15/secret", "the recovery secret");
    static final Step TOKENS = new Step("lr15/tokens", "output tokens");

    private Steps() {}
}
