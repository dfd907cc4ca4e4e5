package io.garblekit.psi;

import io.garblekit.channel.Step;

/** The names of the messages, and the guard on their order. */
final class PsiSteps {
    static final Step REQUEST = new Step("psi/request", "the PSI request");

    /** The synchronous protocol commits to these and opens them. */
    static final Step SUMS = new Step("psi/sums", "the PSI sums");

    static final Step TERM_COMMITMENTS = new Step("psi/term-commitments", "commitments to the PSI terms");
    static final Step MASKED_SET = new Step("psi/masked-set", "the masked PSI set");
    static final Step TERMS = new Step("psi/terms", "opening of the PSI terms");

    private PsiSteps() {}

    static void require(boolean inOrder, String rule) {
        if (!inOrder) {
            throw new IllegalStateException("a set intersection's steps are out of order: " + rule);
        }
    }
}
