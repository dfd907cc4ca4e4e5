package io.garblekit.protocol.lindellriva;

/** The names of the messages. */
final class Steps {
    static final String CUT = "the cut";
    static final String CHALLENGE = "the challenge";
    static final String TABLES = "masked tables";
    static final String HEADER = "a circuit's commitments";
    static final String SEEDS = "the checked circuits' seeds";
    static final String CLAIM = "a difference of masks";
    static final String CHECKED = "more circuits are checked";
    static final String SPLIT_OPENING = "opened halves of a mask";
    static final String ACCEPTED = "the batch is accepted";

    static final String SERIAL = "the record's number";
    static final String INPUT_CORRECTION = "y(2)";
    static final String POSITIONS = "x under the first mask";
    static final String LABELS = "input labels";
    static final String TABLE_KEY = "a table key";
    static final String CIPHERTEXTS = "encrypted shares of D";
    static final String SECRET_HASH = "the hash of D";
    static final String GUESS_CORRECTION = "d(2)";
    static final String SECRET = "D";
    static final String TOKENS = "output tokens";

    private Steps() {}
}
