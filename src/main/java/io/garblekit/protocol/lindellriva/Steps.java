package io.garblekit.protocol.lindellriva;

/** The names of the messages. */
final class Steps {
    static final String CHALLENGE = "the challenge";
    static final String CLAIM = "a difference of masks";
    static final String SPLIT_OPENING = "opened halves of a mask";

    static final String INPUT_CORRECTION = "y(2)";
    static final String POSITIONS = "x under the first mask";
    static final String CIPHERTEXTS = "encrypted shares of D";
    static final String SECRET_HASH = "the hash of D";
    static final String GUESS_CORRECTION = "d(2)";
    static final String SECRET = "D";
    static final String TOKENS = "output tokens";

    private Steps() {}
}
