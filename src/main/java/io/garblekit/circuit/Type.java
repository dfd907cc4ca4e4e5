package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A set of Java values, and how they lie on wires. {@link Types} makes them. Its text names it, and is the same at all parties.
 *
 * @param <S> what stands for such a value in a circuit that is being built
 */
public sealed interface Type<S extends Signal<S>>
        permits BooleanType, PlainType, DecimalType, FloatType, DateTimeType, TextType, NullableType, ArrayType {
    /** Returns the number of wires, which is at least 1. */
    int width();

    /** Returns the value's wires. If it is not of this type, the error says why, and does not quote it. */
    Bits encode(@Nullable Object value);

    @Nullable
    Object decode(Bits wires);

    /** Returns the value that these wires hold. They must be {@linkplain #isValid valid}. */
    S on(Wires wires);

    /** Returns whether the wires are what {@link #encode} gives for some value. */
    default Wire isValid(Wires wires) {
        return wires.get(0).builder.constant(true);
    }

    /** Returns wires that, as an unsigned number, are in the order of the values. It takes no AND gate. */
    default Wires orderOf(Wires wires) {
        return wires;
    }

    /** Returns how many values there are. */
    @Internal
    BigInteger size();

    /** Returns the value of this rank, counting from 0 in ascending order. Only rank 0 is needed of a type of over 2^16 values. */
    @Internal
    @Nullable
    Object valueAt(int rank);

    /** Returns the narrowest type that holds the values of both. Neither is nullable unless this one is. */
    @Internal
    default Type<S> union(Type<?> other) {
        InvalidInputException.unless(equals(other), "cannot combine " + this + " with " + other);
        return this;
    }

    /** Returns the same value in this type, which must hold it. */
    @Internal
    default S convert(Signal<?> value) {
        return on(value.wires());
    }
}
