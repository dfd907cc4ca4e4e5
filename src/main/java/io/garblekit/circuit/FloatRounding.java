package io.garblekit.circuit;

/** Turns an exact binary number into the nearest float, with ties to even. A <em>sticky</em> lowest bit stands for all that was dropped. */
final class FloatRounding {
    /** The number {@code magnitude}·2^{@code exponent}. */
    record Exact(Wires magnitude, Decimal exponent) {
        /** Returns a quotient or a root, with a sticky bit for its remainder. */
        static Exact of(LongArithmetic.Result result, Decimal exponent) {
            return new Exact(Wires.of(result.remainder().isZero().not()).append(result.value()), exponent.add(-1));
        }
    }

    private FloatRounding() {}

    /** Returns the float's wires without its sign. */
    static Wires round(Exact number, FloatType type) {
        CircuitBuilder builder = number.exponent().builder();
        int fraction = type.fractionBits();
        int kept = fraction + 3;
        Exact normal = normalize(number, kept);

        // A number below the least normal one is shifted down, and keeps the exponent field of 0.
        Decimal field = normal.exponent().add(kept - 2L + type.bias());
        Wire isTiny = field.isNegative();
        Wires bits = shiftDown(normal.magnitude(), field.abs().wires().and(isTiny));
        Wire roundsUp = bits.get(1).and(bits.get(0).or(bits.get(2)));

        // The leading 1 raises the field by one, and so does a carry from rounding.
        Wires base = field.resized(type.exponentBits()).and(isTiny.not()).shiftedUp(fraction);
        Wires rounded = Arithmetic.add(base, bits.slice(2, fraction + 1).resized(base.width()), roundsUp)
                .slice(0, base.width());
        Wire overflows = field.constant(2L * type.bias() - 1).lessThan(field);
        return overflows
                .select(type.infinity(builder), rounded)
                .and(normal.magnitude().last());
    }

    /** Returns the number in so many bits, of which the highest is set unless it is zero. */
    static Exact normalize(Exact number, int kept) {
        int padding = Math.max(0, kept - number.magnitude().width());
        Wires value = number.magnitude().shiftedUp(padding);
        int dropped = value.width() - kept;
        Wires zeros = Wires.of();
        for (int step = Integer.highestOneBit(value.width() - 1); step > 0; step /= 2) {
            Wire shifts = value.slice(value.width() - step, step).isZero();
            value = shifts.select(value.shiftedUp(step).slice(0, value.width()), value);
            value = withoutLowest(value, Math.max(0, value.width() - kept - step + 1));
            zeros = Wires.of(shifts).append(zeros);
        }
        return new Exact(
                value, number.exponent().add((long) dropped - padding).subtract(Decimal.of(zeros.asUnsigned())));
    }

    /** Shifts by a secret distance, into a sticky bit. */
    static Wires shiftDown(Wires bits, Wires distance) {
        int stages = Math.min(distance.width(), Integer.SIZE - Integer.numberOfLeadingZeros(bits.width() - 1));
        Wires value = bits;
        for (int stage = 0; stage < stages; stage++) {
            value = distance.get(stage).select(withoutLowest(value, 1 << stage).resized(bits.width()), value);
        }
        Wires beyond = distance.slice(stages, distance.width() - stages);
        return beyond.width() == 0
                ? value
                : beyond.isZero()
                        .select(value, withoutLowest(value, bits.width() - 1).resized(bits.width()));
    }

    private static Wires withoutLowest(Wires bits, int count) {
        return Wires.of(bits.slice(0, count + 1).isZero().not())
                .append(bits.slice(count + 1, bits.width() - count - 1));
    }
}
