package io.garblekit.circuit;

/** A value in a circuit that is being built, whose wires have their meaning from its {@link Type}. */
public sealed interface Typed<T extends Typed<T>> extends Signal<T>
        permits Decimal, IeeeFloat, DateTime, Text, Maybe, ValueArray {
    Type<T> type();

    @Override
    default T with(Wires wires) {
        return type().on(wires);
    }
}
