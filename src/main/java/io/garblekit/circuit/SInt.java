package io.garblekit.circuit;

import java.util.List;

/** A signed integer, in two's complement, in a circuit that is being built. */
public final class SInt extends Integral<SInt> {
    SInt(Wires wires) {
        super(wires);
    }

    @Override
    public SInt with(Wires wires) {
        return new SInt(wires);
    }

    /** Returns the same bits as an unsigned number. */
    public UInt asUnsigned() {
        return wires().asUnsigned();
    }

    public Wire isNegative() {
        return wires().last();
    }

    /** Returns the absolute value. It is unsigned, so that the lowest number has one too. */
    public UInt abs() {
        return negateIf(isNegative(), wires()).asUnsigned();
    }

    @Override
    boolean isSigned() {
        return true;
    }

    @Override
    List<SInt> divideWithRemainder(SInt divisor) {
        List<UInt> results = abs().divideWithRemainder(divisor.abs());
        return List.of(
                negateIf(isNegative().xor(divisor.isNegative()), results.get(0).wires()),
                negateIf(isNegative(), results.get(1).wires()));
    }

    /** Returns the complement plus one, in a single addition. */
    static SInt negateIf(Wire condition, Wires value) {
        Wires flipped = Wires.of(value.width(), i -> value.get(i).xor(condition));
        return Arithmetic.add(flipped, condition.builder.zeros(value.width()), condition)
                .slice(0, value.width())
                .asSigned();
    }
}
