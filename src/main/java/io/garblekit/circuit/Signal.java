package io.garblekit.circuit;

/**
 * A value in a circuit that is being built: a bit, a row of bits, a byte string or an integer.
 *
 * @param <T> the value's own type
 */
public sealed interface Signal<T extends Signal<T>> permits Wire, Wires, ByteString, Integral {
    Wires wires();

    /** Returns a value of the same type on other wires. */
    T with(Wires wires);
}
