package io.garblekit.circuit;

/** Division and square roots digit by digit, on unsigned rows of any widths with the lowest bit first. */
final class LongArithmetic {
    record Result(Wires value, Wires remainder) {}

    private LongArithmetic() {}

    /** The quotient must fit so many bits. Each of those takes two AND gates for each bit of the divisor. */
    static Result divide(Wires dividend, Wires divisor, int quotientBits) {
        Wires all = dividend.resized(Math.max(dividend.width(), quotientBits + 1));
        Wires remainder = all.slice(quotientBits, all.width() - quotientBits).resized(divisor.width());
        Wire[] quotient = new Wire[quotientBits];
        for (int bit = quotientBits - 1; bit >= 0; bit--) {
            Result step = subtractIfPossible(Wires.of(all.get(bit)).append(remainder), divisor);
            quotient[bit] = step.value().get(0);
            remainder = step.remainder().resized(divisor.width());
        }
        return new Result(Wires.of(quotient), remainder);
    }

    static Result squareRoot(Wires square) {
        int bits = (square.width() + 1) / 2;
        Wires all = square.resized(2 * bits);
        CircuitBuilder builder = all.get(0).builder;
        Wires root = Wires.of();
        Wires remainder = Wires.of();
        for (int bit = bits - 1; bit >= 0; bit--) {
            Wires trial =
                    Wires.of(builder.constant(true), builder.constant(false)).append(root);
            Result step = subtractIfPossible(all.slice(2 * bit, 2).append(remainder), trial);
            root = step.value().append(root);
            remainder = step.remainder().resized(root.width() + 1);
        }
        return new Result(root, remainder);
    }

    private static Result subtractIfPossible(Wires from, Wires amount) {
        Wires difference = Arithmetic.subtract(from, amount.resized(from.width()));
        Wire fits = difference.last().not();
        return new Result(Wires.of(fits), fits.select(difference.slice(0, from.width()), from));
    }
}
