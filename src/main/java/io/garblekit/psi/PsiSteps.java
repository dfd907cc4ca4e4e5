package io.garblekit.psi;

/** The names of the messages, and the guard on their order. */
final class PsiSteps {
    static final String REQUEST = "the PSI request";

    /** The synchronous protocol commits to these and opens them. */
    static final String SUMS = "the PSI sums";

    static final String TERM_COMMITMENTS = "commitments to the PSI terms";
    static final String MASKED_SET = "the masked PSI set";
    static final String TERMS = "opening of the PSI terms";

    private PsiSteps() {}

    static void require(boolean inOrder, String rule) {
        if (!inOrder) {
            throw new IllegalStateException("a set intersection's steps are out of order: " + rule);
        }
    }
}
