package io.garblekit.circuit;

import io.garblekit.security.InvalidInputException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * An exact decimal in a circuit that is being built. Its type is the range that it can have, and each result gets a type
 * that holds it, so nothing overflows. Rounding is half away from zero.
 */
public final class Decimal implements Typed<Decimal> {
    /** A product or a quotient of wider numbers would take millions of gates. */
    private static final int WIDEST_FACTOR = 512;

    private final DecimalType type;
    private final Wires wires;

    Decimal(DecimalType type, Wires wires) {
        if (wires.width() != type.width()) {
            throw new InvalidInputException("a " + type + " has " + type.width() + " wires, not " + wires.width());
        }
        this.type = type;
        this.wires = wires;
    }

    /** Returns 0 or 1. */
    public static Decimal of(Wire bit) {
        return of(bit.wires().asUnsigned());
    }

    public static Decimal of(Integral<?> number) {
        return DecimalType.ofWidth(number.width(), number.isSigned(), 0).on(number.wires());
    }

    /** Returns the sum of at least one number, for about one AND gate for each of their wires. */
    public static Decimal sum(List<Decimal> numbers) {
        int scale =
                numbers.stream().mapToInt(number -> number.type.scale()).max().orElseThrow();
        List<Decimal> alike =
                numbers.stream().map(number -> number.round(scale)).toList();
        DecimalType total = new DecimalType(
                alike.stream().map(number -> number.type.least()).reduce(BigInteger.ZERO, BigInteger::add),
                alike.stream().map(number -> number.type.most()).reduce(BigInteger.ZERO, BigInteger::add),
                scale);
        BitSum sum = new BitSum(numbers.get(0).builder(), total.width());
        for (Decimal number : alike) {
            for (int bit = 0; bit < number.wires.width(); bit++) {
                sum.add(number.wires.get(bit), bit, number.isSignBit(bit));
            }
        }
        return total.on(sum.total());
    }

    @Override
    public DecimalType type() {
        return type;
    }

    @Override
    public Wires wires() {
        return wires;
    }

    public Decimal constant(long number) {
        return builder().constant(BigDecimal.valueOf(number));
    }

    public Decimal add(Decimal other) {
        return sum(List.of(this, other));
    }

    public Decimal add(long number) {
        return add(constant(number));
    }

    public Decimal subtract(Decimal other) {
        int scale = Math.max(type.scale(), other.type.scale());
        Decimal a = round(scale);
        Decimal b = other.round(scale);
        DecimalType result = new DecimalType(
                a.type.least().subtract(b.type.most()), a.type.most().subtract(b.type.least()), scale);
        int width = result.width();
        return result.on(Arithmetic.subtract(a.resized(width), b.resized(width)).slice(0, width));
    }

    public Decimal negate() {
        return constant(0).subtract(this);
    }

    public Decimal abs() {
        BigInteger least = type.least().max(type.most().negate()).max(BigInteger.ZERO);
        return negatedIf(
                isNegative(),
                new DecimalType(least, type.most().max(type.least().negate()), type.scale()));
    }

    /** Returns the product, whose scale is the sum of the two, for two AND gates for each pair of wires. */
    public Decimal multiply(Decimal other) {
        requireNarrow(other);
        List<BigInteger> corners = Stream.of(type.least(), type.most())
                .flatMap(a -> Stream.of(other.type.least(), other.type.most()).map(a::multiply))
                .toList();
        DecimalType result =
                new DecimalType(Collections.min(corners), Collections.max(corners), type.scale() + other.type.scale());
        BitSum product = new BitSum(builder(), result.width());
        for (int i = 0; i < wires.width(); i++) {
            for (int j = 0; j < other.wires.width(); j++) {
                product.add(wires.get(i).and(other.wires.get(j)), i + j, isSignBit(i) != other.isSignBit(j));
            }
        }
        return result.on(product.total());
    }

    public Decimal multiply(long number) {
        return multiply(constant(number));
    }

    /** Returns the quotient, rounded to so many decimal places, or null if the divisor is zero. */
    public Maybe<Decimal> divide(Decimal divisor, int scale) {
        int shift = scale + divisor.type.scale() - type.scale();
        Decimal doubled = abs().units().timesTenTo(Math.max(0, shift)).multiply(2);
        Decimal twice = doubled.floorDivide(divisor.abs().units().timesTenTo(Math.max(0, -shift)));
        Decimal magnitude = twice.add(1).halved().withScale(scale);
        return Maybe.of(magnitude.negatedIf(isNegative().xor(divisor.isNegative())))
                .nullIf(divisor.isZero());
    }

    /** Returns what is left of a division towards zero, with this number's sign, or null if the divisor is zero. */
    public Maybe<Decimal> remainder(Decimal divisor) {
        int scale = Math.max(type.scale(), divisor.type.scale());
        Decimal a = abs().round(scale);
        Decimal b = divisor.abs().round(scale);
        Wires left = a.divisionBy(b).remainder();
        DecimalType result = new DecimalType(BigInteger.ZERO, a.type.most().min(b.type.most()), scale);
        return Maybe.of(result.on(left.resized(result.width())).negatedIf(isNegative()))
                .nullIf(divisor.isZero());
    }

    /** Returns the number with so many decimal places. With −2 places it is rounded to hundreds. */
    public Decimal round(int places) {
        if (places >= type.scale()) {
            return timesTenTo(places - type.scale()).withScale(places);
        }
        int scale = Math.max(0, places);
        DecimalType result = new DecimalType(
                type.lowest()
                        .setScale(places, RoundingMode.HALF_UP)
                        .setScale(scale)
                        .unscaledValue(),
                type.highest()
                        .setScale(places, RoundingMode.HALF_UP)
                        .setScale(scale)
                        .unscaledValue(),
                scale);
        Decimal step = constant(1).timesTenTo(type.scale() - places);
        return result.on(
                units().divide(step, 0).value().timesTenTo(scale - places).resized(result.width()));
    }

    /** Returns the square root, rounded to so many decimal places, or null of a negative number. */
    public Maybe<Decimal> squareRoot(int scale) {
        int rootScale = Math.max(scale + 1, (type.scale() + 1) / 2);
        Decimal square = abs().round(2 * rootScale);
        requireNarrow(square);
        DecimalType root = new DecimalType(BigInteger.ZERO, square.type.most().sqrt(), rootScale);
        return Maybe.of(root.on(LongArithmetic.squareRoot(square.wires).value().resized(root.width()))
                        .round(scale))
                .nullIf(isNegative());
    }

    /** Returns the number rounded to the type's scale, or null if it then lies outside the type. */
    public Maybe<Decimal> cast(DecimalType target) {
        Decimal rounded = round(target.scale());
        BigInteger least = target.least().max(rounded.type.least());
        BigInteger most = target.most().min(rounded.type.most());
        DecimalType both = least.compareTo(most) <= 0 ? new DecimalType(least, most, target.scale()) : target;
        return Maybe.of(both.convert(rounded)).nullIf(rounded.fitsIn(target).not());
    }

    public Wire isNegative() {
        return type.isSigned() ? wires.last() : builder().constant(false);
    }

    public Wire isZero() {
        return type.least().signum() > 0 || type.most().signum() < 0 ? builder().constant(false) : wires.isZero();
    }

    public Wire lessThan(Decimal other) {
        return type.highest().compareTo(other.type.lowest()) < 0
                ? builder().constant(true)
                : subtract(other).isNegative();
    }

    public Wire equalTo(Decimal other) {
        DecimalType both = type.union(other.type);
        return both.convert(this).wires.xor(both.convert(other).wires).isZero();
    }

    Wire fitsIn(DecimalType target) {
        return lessThan(builder().constant(target.lowest()))
                .or(builder().constant(target.highest()).lessThan(this))
                .not();
    }

    /** Both numbers are whole, and not negative. */
    Decimal floorDivide(Decimal divisor) {
        DecimalType result = new DecimalType(BigInteger.ZERO, largestQuotient(divisor), 0);
        return result.on(divisionBy(divisor).value());
    }

    LongArithmetic.Result divisionBy(Decimal divisor) {
        requireNarrow(divisor);
        return LongArithmetic.divide(
                wires, divisor.wires, Math.max(1, largestQuotient(divisor).bitLength()));
    }

    /** Returns half of a whole number, rounded down. */
    Decimal halved() {
        DecimalType result =
                new DecimalType(type.least().shiftRight(1), type.most().shiftRight(1), 0);
        return result.on(resized(result.width() + 1).slice(1, result.width()));
    }

    /** This number is not negative. */
    Decimal negatedIf(Wire condition) {
        return condition.isAlways(false)
                ? this
                : negatedIf(condition, new DecimalType(type.most().negate(), type.most(), type.scale()));
    }

    /** Returns the number of units, as a whole number. */
    Decimal units() {
        return withScale(0);
    }

    Decimal withScale(int scale) {
        return new DecimalType(type.least(), type.most(), scale).on(wires);
    }

    /** Returns the lowest bits of the units, in two's complement. */
    Wires resized(int width) {
        return type.isSigned() ? wires.asSigned().resize(width).wires() : wires.resized(width);
    }

    CircuitBuilder builder() {
        return wires.get(0).builder;
    }

    private Decimal negatedIf(Wire condition, DecimalType result) {
        return result.on(SInt.negateIf(condition, resized(result.width())).wires());
    }

    private Decimal timesTenTo(int exponent) {
        return exponent == 0 ? this : multiply(builder().constant(BigDecimal.TEN.pow(exponent)));
    }

    private BigInteger largestQuotient(Decimal divisor) {
        return type.most().divide(divisor.type.least().max(BigInteger.ONE));
    }

    private boolean isSignBit(int bit) {
        return type.isSigned() && bit == wires.width() - 1;
    }

    private void requireNarrow(Decimal other) {
        if (Math.max(wires.width(), other.wires.width()) > WIDEST_FACTOR) {
            throw new InvalidInputException("an exact number has grown beyond " + WIDEST_FACTOR
                    + " bits; round it, or cast it to a narrower type");
        }
    }
}
