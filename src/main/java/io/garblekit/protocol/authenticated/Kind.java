package io.garblekit.protocol.authenticated;

import io.garblekit.protocol.spi.Computation;
import java.util.List;

/** The wires of a circuit that have masks of their own, or whose values someone needs. */
enum Kind {
    /** The outputs of the AND gates. */
    GATES,
    GARBLERS_INPUT,
    EVALUATORS_INPUT,
    HIDDEN_INPUT,
    GARBLERS_OUTPUT,
    EVALUATORS_OUTPUT,
    HIDDEN_OUTPUT;

    static final List<Kind> INPUTS = List.of(GARBLERS_INPUT, EVALUATORS_INPUT, HIDDEN_INPUT);
    static final List<Kind> OUTPUTS = List.of(GARBLERS_OUTPUT, EVALUATORS_OUTPUT, HIDDEN_OUTPUT);

    /** These get fresh masks. */
    static final List<Kind> FRESH = List.of(GATES, GARBLERS_INPUT, EVALUATORS_INPUT);

    static Kind inputOf(int role) {
        return INPUTS.get(role);
    }

    static Kind outputOf(int role) {
        return OUTPUTS.get(role);
    }

    /** Returns how many such wires one execution has. */
    long wiresIn(Computation computation) {
        return switch (this) {
            case GATES -> computation.circuit().compiled().ands();
            case GARBLERS_INPUT, EVALUATORS_INPUT -> computation.inputBits(INPUTS.indexOf(this));
            case HIDDEN_INPUT -> computation.hiddenInputBits();
            case GARBLERS_OUTPUT, EVALUATORS_OUTPUT -> computation.outputBits(OUTPUTS.indexOf(this));
            case HIDDEN_OUTPUT -> computation.hiddenOutputBits();
        };
    }
}
