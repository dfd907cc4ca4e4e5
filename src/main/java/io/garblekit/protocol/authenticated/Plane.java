package io.garblekit.protocol.authenticated;

/** The blocks that a party holds for each item of a {@link Piece}. Protocol steps change them in place. */
enum Plane {
    /** The share of the wire's mask. For a gate, the product of its operands' masks is then added. */
    KEY,
    MAC,

    /** The shares of a gate's operands' masks. The garbler's keys and the evaluator's MACs then take in the table. */
    LEFT_KEY,
    LEFT_MAC,
    RIGHT_KEY,
    RIGHT_MAC,

    /** The label of a masked value of 0, and later the one that the evaluator holds. */
    LABEL,

    /** For the party's own input: the mask times Δ, whose lowest bit is thus the mask. */
    MASK
}
