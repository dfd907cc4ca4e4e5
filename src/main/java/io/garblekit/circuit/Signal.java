package io.garblekit.circuit;

/** A value of type T in a circuit that is being built: a bit, a row of bits, a byte string, an integer or a {@link Typed} value. */
public sealed interface Signal<T extends Signal<T>> permits Wire, Wires, ByteString, Integral, Typed {
    Wires wires();

    /** Returns a value of the same type on other wires. */
    T with(Wires wires);
}
