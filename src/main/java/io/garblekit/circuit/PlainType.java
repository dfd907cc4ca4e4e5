package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Bytes, or an integer that wraps around, as a type. All wires are valid. */
@Internal
public record PlainType<S extends Signal<S>>(Port.Format format, int width) implements Type<S> {
    /** Returns an untyped port that holds the same values. */
    public Port port() {
        return new Port("it", width, format);
    }

    @Override
    public Bits encode(@Nullable Object value) {
        try {
            return value instanceof byte[] bytes
                    ? port().fromBytes(bytes)
                    : port().fromNumber(DecimalType.unscaled(value, 0));
        } catch (InvalidInputException e) {
            throw new InvalidInputException("does not fit " + this, e);
        }
    }

    @Override
    public Object decode(Bits wires) {
        return format == Port.Format.BYTES ? port().toBytes(wires) : port().toNumber(wires);
    }

    @Override
    @SuppressWarnings("unchecked") // Types pairs each format with its class.
    public S on(Wires wires) {
        return (S)
                switch (format) {
                    case BYTES -> wires.get(0).builder.bytesOf(wires);
                    case SIGNED_NUMBER -> wires.asSigned();
                    case NUMBER_LSB_FIRST, NUMBER_MSB_FIRST -> wires.asUnsigned();
                };
    }

    @Override
    public Wires orderOf(Wires wires) {
        if (format == Port.Format.SIGNED_NUMBER) {
            return wires.withLastInverted();
        }
        return format.lowestBitFirst() ? wires : wires.reverse();
    }

    @Override
    public BigInteger size() {
        return BigInteger.ONE.shiftLeft(width);
    }

    @Override
    public Object valueAt(int rank) {
        BigInteger least =
                format == Port.Format.SIGNED_NUMBER ? size().shiftRight(1).negate() : BigInteger.ZERO;
        return decode(port().fromNumber(least.add(BigInteger.valueOf(rank))));
    }

    @Override
    public String toString() {
        if (format == Port.Format.BYTES) {
            return "bytes(" + width / 8 + ")";
        }
        return (format == Port.Format.SIGNED_NUMBER ? "signed(" : "unsigned(") + width + ")";
    }
}
