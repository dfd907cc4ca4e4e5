package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A binary format of IEEE 754. The wires hold its bits, the lowest first. Values sort as {@link Double#compare} has them. */
public record FloatType(int exponentBits, int fractionBits) implements Type<IeeeFloat> {
    @Internal
    public FloatType {}

    @Override
    public int width() {
        return fractionBits + exponentBits + 1;
    }

    @Override
    public Bits encode(@Nullable Object value) {
        Number number = Types.require(Number.class, value, "a number");
        double held = isSingle() ? number.floatValue() : number.doubleValue();
        boolean wasInfinite =
                (number instanceof Double || number instanceof Float) && Double.isInfinite(number.doubleValue());
        InvalidInputException.unless(wasInfinite || !Double.isInfinite(held), "is too large for " + this);
        return Bits.ofNumber(
                width(),
                BigInteger.valueOf(isSingle() ? Float.floatToIntBits((float) held) : Double.doubleToLongBits(held)));
    }

    @Override
    public Number decode(Bits wires) {
        long bits = wires.toNumber().longValue();
        if (isSingle()) {
            return Float.intBitsToFloat((int) bits);
        }
        return Double.longBitsToDouble(bits);
    }

    @Override
    public IeeeFloat on(Wires wires) {
        return new IeeeFloat(this, wires);
    }

    /** Of all the forms of NaN, only Java's own is valid. */
    @Override
    public Wire isValid(Wires wires) {
        return on(wires).isNaN().not().or(wires.xor(nan(wires.get(0).builder)).isZero());
    }

    @Override
    public Wires orderOf(Wires wires) {
        return Wires.of(
                width(),
                i -> i == width() - 1 ? wires.last().not() : wires.get(i).xor(wires.last()));
    }

    @Internal
    @Override
    public BigInteger size() {
        return BigInteger.ONE.shiftLeft(width());
    }

    @Internal
    @Override
    public Number valueAt(int rank) {
        return decode(encode(Double.NEGATIVE_INFINITY));
    }

    @Override
    public String toString() {
        return "float" + width();
    }

    int bias() {
        return (1 << (exponentBits - 1)) - 1;
    }

    /** Returns the power of two that is the smallest number above zero. */
    int leastExponent() {
        return 1 - bias() - fractionBits;
    }

    Wires nan(CircuitBuilder builder) {
        return Wires.of(width(), i -> builder.constant(i >= fractionBits - 1 && i < width() - 1));
    }

    /** Returns infinity without its sign. */
    Wires infinity(CircuitBuilder builder) {
        return builder.zeros(fractionBits).append(builder.zeros(exponentBits).not());
    }

    private boolean isSingle() {
        return width() == Float.SIZE;
    }
}
