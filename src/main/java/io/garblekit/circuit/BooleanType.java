package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The type of {@link Types#bool}. */
@Internal
public record BooleanType() implements Type<Wire> {
    @Override
    public int width() {
        return 1;
    }

    @Override
    public Bits encode(@Nullable Object value) {
        return Types.require(Boolean.class, value, "true or false") ? Bits.ones(1) : Bits.zeros(1);
    }

    @Override
    public Boolean decode(Bits wires) {
        return wires.get(0) == 1;
    }

    @Override
    public Wire on(Wires wires) {
        return wires.get(0);
    }

    @Override
    public BigInteger size() {
        return BigInteger.TWO;
    }

    @Override
    public Boolean valueAt(int rank) {
        return rank == 1;
    }

    @Override
    public String toString() {
        return "boolean";
    }
}
