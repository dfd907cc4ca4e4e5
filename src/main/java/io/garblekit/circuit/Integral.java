package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BiFunction;

/**
 * An integer of fixed width in a circuit that is being built, lowest bit first. As in Java, the narrower of two operands is
 * widened, and results wrap around; {@link #resize} first to keep every bit. The AND counts are for n bits. {@link UInt} and
 * {@link SInt} do not mix.
 */
public abstract sealed class Integral<T extends Integral<T>> implements Signal<T> permits UInt, SInt {
    private final Wires wires;

    Integral(Wires wires) {
        if (wires.width() == 0) {
            throw new InvalidInputException("an integer needs at least one bit");
        }
        this.wires = wires;
    }

    abstract boolean isSigned();

    /** Returns the quotient and the remainder, for a divisor of the same width. */
    abstract List<T> divideWithRemainder(T divisor);

    @Override
    public final Wires wires() {
        return wires;
    }

    public final int width() {
        return wires.width();
    }

    public final Wire bit(int index) {
        return wires.get(index);
    }

    /** Drops the highest bits, or extends without changing the value. */
    public final T resize(int width) {
        return with(Wires.of(width, i -> i < width() ? bit(i) : fill()));
    }

    /** Returns a constant of this type and width. */
    public final T constant(BigInteger value) {
        if (value.bitLength() > (isSigned() ? width() - 1 : width()) || (value.signum() < 0 && !isSigned())) {
            throw new InvalidInputException("the constant " + value + " does not fit in " + width()
                    + (isSigned() ? " signed" : " unsigned") + " bits");
        }
        return with(Wires.of(width(), i -> bit(0).builder.constant(value.testBit(i))));
    }

    public final T constant(long value) {
        return constant(BigInteger.valueOf(value));
    }

    /** Returns the sum, for n − 1 ANDs. */
    public final T add(T other) {
        return combine(other, (a, b) -> with(Arithmetic.add(a, b, zero()).slice(0, a.width())));
    }

    public final T add(long value) {
        return add(constant(value));
    }

    /** Returns the difference, for n − 1 ANDs. */
    public final T subtract(T other) {
        return combine(other, (a, b) -> with(Arithmetic.subtract(a, b).slice(0, a.width())));
    }

    public final T subtract(long value) {
        return subtract(constant(value));
    }

    public final T negate() {
        return constant(0).subtract(with(wires));
    }

    /** Returns the product, for n² − n + 1 ANDs. */
    public final T multiply(T other) {
        return combine(other, (a, b) -> with(Arithmetic.multiply(a, b)));
    }

    public final T multiply(long value) {
        return multiply(constant(value));
    }

    /** Rounds towards zero. A circuit cannot throw: dividing by zero sets every bit, or gives 1 for a negative number. */
    public final T divide(T divisor) {
        return combine(divisor, (a, b) -> with(a).divideWithRemainder(with(b)).get(0));
    }

    public final T divide(long value) {
        return divide(constant(value));
    }

    /** Has this number's sign, as Java's {@code %}. Dividing by zero leaves all of it. */
    public final T remainder(T divisor) {
        return combine(divisor, (a, b) -> with(a).divideWithRemainder(with(b)).get(1));
    }

    public final T remainder(long value) {
        return remainder(constant(value));
    }

    /** Returns whether the two are equal, for n − 1 ANDs. */
    public final Wire equalTo(T other) {
        return combine(other, (a, b) -> a.xor(b).isZero());
    }

    public final Wire equalTo(long value) {
        return equalTo(constant(value));
    }

    /** n ANDs, as are the other comparisons. */
    public final Wire lessThan(T other) {
        return combine(other, (a, b) -> {
            Wire borrow = Arithmetic.subtract(a, b).last();
            return isSigned() ? borrow.xor(a.last()).xor(b.last()) : borrow;
        });
    }

    public final Wire lessThan(long value) {
        return lessThan(constant(value));
    }

    public final Wire greaterThan(T other) {
        return other.lessThan(with(wires));
    }

    public final Wire greaterThan(long value) {
        return greaterThan(constant(value));
    }

    public final Wire atLeast(T other) {
        return lessThan(other).not();
    }

    public final Wire atLeast(long value) {
        return lessThan(value).not();
    }

    public final Wire atMost(T other) {
        return greaterThan(other).not();
    }

    public final Wire atMost(long value) {
        return greaterThan(value).not();
    }

    /** Returns the smaller, for 2n ANDs. The {@link #max} of the same two then costs nothing more. */
    public final T min(T other) {
        return lessThan(other).select(with(wires), other);
    }

    public final T max(T other) {
        return xor(other).xor(min(other));
    }

    public final T xor(T other) {
        return combine(other, (a, b) -> with(a.xor(b)));
    }

    public final T and(T other) {
        return combine(other, (a, b) -> with(a.and(b)));
    }

    public final T or(T other) {
        return combine(other, (a, b) -> with(a.or(b)));
    }

    public final T not() {
        return with(wires.not());
    }

    /** Unlike Java's, a shift by the width or more moves every bit out. */
    public final T shiftLeft(int distance) {
        requireDistance(distance);
        return with(Wires.of(width(), i -> i < distance ? zero() : bit(i - distance)));
    }

    /** Fills with the sign of a signed number. */
    public final T shiftRight(int distance) {
        requireDistance(distance);
        return with(Wires.of(width(), i -> distance < width() - i ? bit(i + distance) : fill()));
    }

    public final T rotateLeft(int distance) {
        return rotateRight(-Math.floorMod(distance, width()));
    }

    public final T rotateRight(int distance) {
        int turn = Math.floorMod(distance, width());
        return with(Wires.of(width(), i -> bit((i + turn) % width())));
    }

    /** Shifts by a secret distance, for n ANDs for each of its bits that matters. */
    public final T shiftLeft(UInt distance) {
        return shift(distance, Integral::shiftLeft);
    }

    public final T shiftRight(UInt distance) {
        return shift(distance, Integral::shiftRight);
    }

    public final T rotateLeft(UInt distance) {
        return rotate(distance, Integral::rotateLeft);
    }

    public final T rotateRight(UInt distance) {
        return rotate(distance, Integral::rotateRight);
    }

    public final UInt bitCount() {
        return wires.bitCount();
    }

    private T shift(UInt distance, BiFunction<T, Integer, T> move) {
        int stages = Math.min(distance.width(), Integer.SIZE - Integer.numberOfLeadingZeros(width() - 1));
        T value = with(wires);
        for (int i = 0; i < stages; i++) {
            value = distance.bit(i).select(move.apply(value, 1 << i), value);
        }
        Wires beyond = distance.wires().slice(stages, distance.width() - stages);
        return beyond.width() == 0 ? value : beyond.isZero().select(value, move.apply(value, width()));
    }

    private T rotate(UInt distance, BiFunction<T, Integer, T> move) {
        T value = with(wires);
        for (int i = 0, turn = 1; i < distance.width(); i++, turn = 2 * turn % width()) {
            value = distance.bit(i).select(move.apply(value, turn), value);
        }
        return value;
    }

    private <R> R combine(T other, BiFunction<Wires, Wires, R> operation) {
        int width = Math.max(width(), other.width());
        return operation.apply(resize(width).wires(), other.resize(width).wires());
    }

    private Wire zero() {
        return bit(0).builder.constant(false);
    }

    private Wire fill() {
        return isSigned() ? wires.last() : zero();
    }

    private static void requireDistance(int distance) {
        if (distance < 0) {
            throw new InvalidInputException("cannot shift by " + distance + " bits");
        }
    }
}
