package io.garblekit.protocol.shelatshen;

/** The names of the messages, in their order. */
final class Steps {
    static final String INPUT_COMMITMENTS = "commitments to input labels";
    static final String PERMUTATION_HASH = "the hash of a circuit's permutation bits";
    static final String GARBLERS_INPUT = "the garbler's encrypted labels";
    static final String EVALUATORS_INPUT = "the evaluator's encrypted labels";
    static final String TABLES = "garbled tables";
    static final String DIGESTS = "digests of garbled tables";
    static final String DECODING = "a circuit's decoding";
    static final String EVALUATED = "the evaluated circuits";
    static final String PADDED_OUTPUT = "the garbler's padded output";
    static final String NONCES = "the encrypted nonce";
    static final String NONCE = "the nonce";
    static final String TOKENS = "the opening of output tokens";

    private Steps() {}
}
