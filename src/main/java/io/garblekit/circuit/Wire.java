package io.garblekit.circuit;

/** One bit of a circuit that is being built. */
public final class Wire {
    final CircuitBuilder builder;
    final int literal;

    Wire(CircuitBuilder builder, int literal) {
        this.builder = builder;
        this.literal = literal;
    }

    public Wire xor(Wire other) {
        return new Wire(builder, builder.netlist().xor(literal, builder.literalOf(other)));
    }

    public Wire and(Wire other) {
        return new Wire(builder, builder.netlist().and(literal, builder.literalOf(other)));
    }

    public Wire or(Wire other) {
        return not().and(other.not()).not();
    }

    public Wire not() {
        return new Wire(builder, literal ^ 1);
    }
}
