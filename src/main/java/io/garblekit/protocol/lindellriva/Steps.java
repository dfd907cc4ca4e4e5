package io.garblekit.protocol.lindellriva;

import io.garblekit.channel.Step;

final class Steps {
    static final Step CHALLENGE = new Step("lr15/challenge", "the challenge");
    static final Step CLAIM = new Step("lr15/claim", "a difference of masks");
    static final Step SPLIT_OPENING = new Step("lr15/split-opening", "opened halves of a mask");

    static final Step INPUT_CORRECTION = new Step("lr15/input-correction", "y(2)");
    static final Step POSITIONS = new Step("lr15/positions", "x under the first mask");
    static final Step CIPHERTEXTS = new Step("lr15/ciphertexts", "encrypted shares of D");
    static final Step SECRET_HASH = new Step("lr15/secret-hash", "the hash of D");
    static final Step GUESS_CORRECTION = new Step("lr15/guess-correction", "d(2)");
    static final Step SECRET = new Step("lr15/secret", "D");
    static final Step TOKENS = new Step("lr15/tokens", "output tokens");

    private Steps() {}
}
