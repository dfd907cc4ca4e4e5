package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Bits;
import io.garblekit.security.InvalidInputException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * The decimals from {@code least} to {@code most} units of 10^-scale. The wires hold the number of units, lowest bit first,
 * in two's complement if it can be negative.
 */
public record DecimalType(BigInteger least, BigInteger most, int scale) implements Type<Decimal> {
    static final int MAX_DIGITS = 100;

    /** Beyond this, a value is refused before it is written out in full. */
    private static final int MAX_EXPONENT = 2000;

    public DecimalType {
        InvalidInputException.unless(
                least.compareTo(most) <= 0 && scale >= 0,
                "a decimal needs a range that is not empty, and no negative scale");
    }

    /** Returns the type with only those of its values that lie between the two, both included. */
    public DecimalType between(BigDecimal low, BigDecimal high) {
        return new DecimalType(
                least.max(low.setScale(scale, RoundingMode.CEILING).unscaledValue()),
                most.min(high.setScale(scale, RoundingMode.FLOOR).unscaledValue()),
                scale);
    }

    public BigDecimal lowest() {
        return new BigDecimal(least, scale);
    }

    public BigDecimal highest() {
        return new BigDecimal(most, scale);
    }

    /** Returns the type that holds any sum of up to so many of these. */
    @Internal
    public DecimalType sumOf(long count) {
        BigInteger times = BigInteger.valueOf(count);
        return new DecimalType(
                least.min(BigInteger.ZERO).multiply(times),
                most.max(BigInteger.ZERO).multiply(times),
                scale);
    }

    @Override
    public int width() {
        return Math.max(1, Math.max(least.bitLength(), most.bitLength()) + (isSigned() ? 1 : 0));
    }

    @Override
    public Bits encode(@Nullable Object value) {
        BigInteger units = unscaled(value, scale);
        if (units.compareTo(least) < 0 || units.compareTo(most) > 0) {
            throw new InvalidInputException("is outside the range from " + lowest().toPlainString() + " to "
                    + highest().toPlainString());
        }
        return Bits.ofNumber(width(), units);
    }

    @Override
    public BigDecimal decode(Bits wires) {
        BigInteger units = wires.toNumber();
        return new BigDecimal(
                isSigned() ? units.subtract(units.shiftRight(width() - 1).shiftLeft(width())) : units, scale);
    }

    @Override
    public Decimal on(Wires wires) {
        return new Decimal(this, wires);
    }

    @Override
    public Wire isValid(Wires wires) {
        return ofWidth(width(), isSigned(), scale).on(wires).fitsIn(this);
    }

    @Override
    public Wires orderOf(Wires wires) {
        return isSigned() ? wires.withLastInverted() : wires;
    }

    @Internal
    @Override
    public BigInteger size() {
        return most.subtract(least).add(BigInteger.ONE);
    }

    @Internal
    @Override
    public BigDecimal valueAt(int rank) {
        return new BigDecimal(least.add(BigInteger.valueOf(rank)), scale);
    }

    @Internal
    @Override
    public DecimalType union(Type<?> other) {
        if (!(other instanceof DecimalType type)) {
            return (DecimalType) Type.super.union(other);
        }
        int finer = Math.max(scale, type.scale);
        return new DecimalType(
                lowest().min(type.lowest()).setScale(finer).unscaledValue(),
                highest().max(type.highest()).setScale(finer).unscaledValue(),
                finer);
    }

    @Internal
    @Override
    public Decimal convert(Signal<?> value) {
        return on(((Decimal) value).round(scale).resized(width()));
    }

    @Override
    public String toString() {
        return "decimal from " + lowest().toPlainString() + " to " + highest().toPlainString();
    }

    boolean isSigned() {
        return least.signum() < 0;
    }

    /** Returns the type of all that so many wires can hold. */
    static DecimalType ofWidth(int width, boolean signed, int scale) {
        BigInteger limit = BigInteger.ONE.shiftLeft(signed ? width - 1 : width);
        return new DecimalType(signed ? limit.negate() : BigInteger.ZERO, limit.subtract(BigInteger.ONE), scale);
    }

    /** A double counts as the decimal that Java prints for it. */
    static BigInteger unscaled(@Nullable Object value, int scale) {
        Number number = Types.require(Number.class, value, "a number");
        try {
            BigDecimal exact = number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
            InvalidInputException.unless(Math.abs((long) exact.scale()) <= MAX_EXPONENT, "has too large an exponent");
            return exact.setScale(scale).unscaledValue();
        } catch (NumberFormatException e) {
            throw new InvalidInputException("is not a finite number");
        } catch (ArithmeticException e) {
            throw new InvalidInputException(
                    scale == 0 ? "is not a whole number" : "has more than " + scale + " decimal places");
        }
    }
}
