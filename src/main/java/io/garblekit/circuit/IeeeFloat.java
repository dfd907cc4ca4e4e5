package io.garblekit.circuit;

import io.garblekit.annotation.Internal;
import io.garblekit.security.InvalidInputException;
import java.math.BigDecimal;

/** A floating-point number in a circuit that is being built. Each result equals Java's, bit for bit. */
public final class IeeeFloat implements Typed<IeeeFloat> {
    /** A guard bit, a round bit and a sticky one make a sum round as the exact one would. */
    private static final int GUARD_BITS = 3;

    private final FloatType type;
    private final Wires wires;

    IeeeFloat(FloatType type, Wires wires) {
        if (wires.width() != type.width()) {
            throw new InvalidInputException("a " + type + " has " + type.width() + " wires, not " + wires.width());
        }
        this.type = type;
        this.wires = wires;
    }

    /** Returns the nearest float. */
    public static IeeeFloat of(Decimal number, FloatType type) {
        int scale = number.type().scale();
        if (scale == 0) {
            return ofUnits(number, 0, type);
        }
        Decimal divisor = number.builder().constant(BigDecimal.valueOf(5).pow(scale));
        int shift = type.fractionBits() + GUARD_BITS + divisor.wires().width();
        Decimal dividend = Decimal.of(number.abs().wires().shiftedUp(shift).asUnsigned());
        return rounded(
                type,
                number.isNegative(),
                FloatRounding.Exact.of(dividend.divisionBy(divisor), number.constant(-shift - scale)));
    }

    /** Returns the float nearest to a whole number times 2^exponent. */
    @Internal
    public static IeeeFloat ofUnits(Decimal units, int exponent, FloatType type) {
        return rounded(
                type, units.isNegative(), new FloatRounding.Exact(units.abs().wires(), units.constant(exponent)));
    }

    @Override
    public FloatType type() {
        return type;
    }

    @Override
    public Wires wires() {
        return wires;
    }

    public IeeeFloat constant(double number) {
        return builder().constant(type, number);
    }

    public IeeeFloat negate() {
        return type.on(wires.withLastInverted()).orNaN(isNaN());
    }

    public IeeeFloat abs() {
        return type.on(magnitude().resized(type.width()));
    }

    public IeeeFloat add(IeeeFloat other) {
        requireAlike(other);
        Wires exchanged = wires.xor(other.wires)
                .and(magnitude().asUnsigned().lessThan(other.magnitude().asUnsigned()));
        IeeeFloat large = type.on(wires.xor(exchanged));
        IeeeFloat small = type.on(other.wires.xor(exchanged));
        Wires distance = large.exponent().subtract(small.exponent()).resized(type.exponentBits());
        int width = type.fractionBits() + GUARD_BITS + 2;
        Wires addend = FloatRounding.shiftDown(small.significand().shiftedUp(GUARD_BITS), distance)
                .resized(width);
        Wire subtracts = sign().xor(other.sign());
        Wires sum = Arithmetic.add(
                        large.significand().shiftedUp(GUARD_BITS).resized(width),
                        Wires.of(width, i -> addend.get(i).xor(subtracts)),
                        subtracts)
                .slice(0, width);
        Wire sign = sum.isZero().select(sign().and(other.sign()), large.sign());
        return rounded(type, sign, new FloatRounding.Exact(sum, large.exponent().add(-GUARD_BITS)))
                .orInfinite(large.isInfinite())
                .orNaN(large.isNaN().or(small.isInfinite().and(subtracts)));
    }

    /** Returns the same number, but 0 for −0. */
    public IeeeFloat withoutNegativeZero() {
        return type.on(magnitude().append(Wires.of(sign().and(isZero().not()))));
    }

    public IeeeFloat subtract(IeeeFloat other) {
        return add(other.with(other.wires.withLastInverted()));
    }

    public IeeeFloat multiply(IeeeFloat other) {
        requireAlike(other);
        Decimal product = Decimal.of(significand().asUnsigned())
                .multiply(Decimal.of(other.significand().asUnsigned()));
        Wire isInfinite = isInfinite().or(other.isInfinite());
        return rounded(
                        type,
                        sign().xor(other.sign()),
                        new FloatRounding.Exact(product.wires(), exponent().add(other.exponent())))
                .orInfinite(isInfinite)
                .orNaN(isNaN().or(other.isNaN()).or(isInfinite.and(isZero().or(other.isZero()))));
    }

    public IeeeFloat divide(IeeeFloat other) {
        requireAlike(other);
        FloatRounding.Exact a = normalized();
        FloatRounding.Exact b = other.normalized();
        int shift = type.fractionBits() + GUARD_BITS;
        LongArithmetic.Result quotient =
                LongArithmetic.divide(a.magnitude().shiftedUp(shift), b.magnitude(), shift + 1);
        IeeeFloat result = rounded(
                type,
                sign().xor(other.sign()),
                FloatRounding.Exact.of(
                        quotient, a.exponent().subtract(b.exponent()).add(-shift)));
        return result.withMagnitude(result.magnitude().and(other.isInfinite().not()))
                .orInfinite(isInfinite().or(other.isZero()))
                .orNaN(isNaN().or(other.isNaN())
                        .or(isZero().and(other.isZero()))
                        .or(isInfinite().and(other.isInfinite())));
    }

    public IeeeFloat squareRoot() {
        FloatRounding.Exact number = normalized();
        int shift = type.fractionBits() / 2 + GUARD_BITS;
        Wires bits = number.magnitude();
        Wires even = number.exponent().wires().get(0).select(bits.shiftedUp(1), bits.resized(bits.width() + 1));
        return rounded(
                        type,
                        sign(),
                        FloatRounding.Exact.of(
                                LongArithmetic.squareRoot(even.shiftedUp(2 * shift)),
                                number.exponent().halved().add(-shift)))
                .orInfinite(isInfinite())
                .orNaN(isNaN().or(sign().and(isZero().not())));
    }

    /** Returns the nearest number of another format, as Java's casts do. */
    public IeeeFloat to(FloatType other) {
        return rounded(other, sign(), new FloatRounding.Exact(significand(), exponent()))
                .orInfinite(isInfinite())
                .orNaN(isNaN());
    }

    /** Returns its exact value rounded to the type's scale, or null if that lies outside the type. */
    public Maybe<Decimal> cast(DecimalType target) {
        int bits = target.width();
        Wires units =
                Decimal.of(significand().asUnsigned()).round(target.scale()).wires();
        Decimal distance = exponent().negate().add(bits);
        UInt twice = units.shiftedUp(bits + 1)
                .asUnsigned()
                .shiftRight(distance.abs().wires().asUnsigned());
        Decimal rounded = Decimal.of(twice).add(1).halved().withScale(target.scale());
        return rounded.negatedIf(sign())
                .cast(target)
                .nullIf(distance.isNegative().or(isFinite().not()));
    }

    /** Returns a finite number's power of 1 or 2, exactly, in units of that power of 2^{@link #unitExponent}. Such units add up without rounding. */
    @Internal
    public Decimal unitsOfPower(int power) {
        Decimal base = Decimal.of(significand().asUnsigned());
        Wires value = (power == 1 ? base : base.multiply(base)).wires();
        Wires distance = exponent().add(-unitExponent()).wires();
        for (int stage = 0; stage < distance.width(); stage++) {
            Wires shifted = value.shiftedUp(power << stage);
            value = distance.get(stage).select(shifted, value.resized(shifted.width()));
        }
        Decimal units = Decimal.of(value.asUnsigned());
        return power == 1 ? units.negatedIf(sign()) : units;
    }

    @Internal
    public int unitExponent() {
        return type.leastExponent();
    }

    /** Compares as Java's {@code <}: NaN is less than nothing, and the zeros are equal. */
    public Wire lessThan(IeeeFloat other) {
        requireAlike(other);
        Wire sortsFirst = type.orderOf(wires)
                .asUnsigned()
                .lessThan(type.orderOf(other.wires).asUnsigned());
        return sortsFirst.and(
                isNaN().or(other.isNaN()).or(isZero().and(other.isZero())).not());
    }

    public Wire equalTo(IeeeFloat other) {
        requireAlike(other);
        return wires.xor(other.wires).isZero().and(isNaN().not()).or(isZero().and(other.isZero()));
    }

    public Wire isZero() {
        return magnitude().isZero();
    }

    public Wire isFinite() {
        return exponentField().not().isZero().not();
    }

    public Wire isInfinite() {
        return isFinite().not().and(fraction().isZero());
    }

    public Wire isNaN() {
        return isFinite().not().xor(isInfinite());
    }

    private static IeeeFloat rounded(FloatType type, Wire sign, FloatRounding.Exact number) {
        return type.on(FloatRounding.round(number, type).append(Wires.of(sign)));
    }

    private IeeeFloat orInfinite(Wire condition) {
        return withMagnitude(condition.select(type.infinity(builder()), magnitude()));
    }

    private IeeeFloat orNaN(Wire condition) {
        return type.on(condition.select(type.nan(builder()), wires));
    }

    private IeeeFloat withMagnitude(Wires magnitude) {
        return type.on(magnitude.append(Wires.of(sign())));
    }

    private FloatRounding.Exact normalized() {
        return FloatRounding.normalize(new FloatRounding.Exact(significand(), exponent()), type.fractionBits() + 1);
    }

    private Wires significand() {
        return fraction().append(Wires.of(exponentField().isZero().not()));
    }

    /** Returns the power of two for which the significand's lowest bit stands. */
    private Decimal exponent() {
        Wires field = exponentField();
        Wires atLeastOne = Wires.of(field.get(0).xor(field.isZero())).append(field.slice(1, field.width() - 1));
        return Types.integer(1, 2L * type.bias() + 1).on(atLeastOne).add(type.leastExponent() - 1L);
    }

    private Wires fraction() {
        return wires.slice(0, type.fractionBits());
    }

    private Wires exponentField() {
        return wires.slice(type.fractionBits(), type.exponentBits());
    }

    private Wires magnitude() {
        return wires.slice(0, type.width() - 1);
    }

    private Wire sign() {
        return wires.last();
    }

    private CircuitBuilder builder() {
        return sign().builder;
    }

    private void requireAlike(IeeeFloat other) {
        type.union(other.type);
    }
}
