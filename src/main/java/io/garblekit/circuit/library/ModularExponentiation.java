package io.garblekit.circuit.library;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.UInt;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.util.List;

/** Square and multiply, over double and add: about 12·n³ AND gates for n bits, as two nested repeats. */
final class ModularExponentiation {
    private ModularExponentiation() {}

    static Circuit circuit(int bits) {
        CircuitBuilder builder = new CircuitBuilder();
        UInt base = builder.unsigned("base", bits);
        UInt exponent = builder.unsigned("exponent", bits);
        UInt modulus = builder.unsigned("modulus", bits);
        UInt one = Wires.of(modulus.equalTo(1).not()).asUnsigned().resize(bits);
        return builder.output("result", loop(builder, squareAndMultiply(bits), one, exponent, base, modulus))
                .build();
    }

    private static Circuit squareAndMultiply(int bits) {
        Circuit doubleAndAdd = step(
                bits,
                (builder, sum, bit, addend, modulus) -> reduce(
                        reduce(sum.resize(bits + 1).shiftLeft(1), modulus)
                                .resize(bits + 1)
                                .add(bit.select(addend, addend.constant(0))),
                        modulus));
        return step(bits, (builder, power, bit, base, modulus) -> {
            UInt square = loop(builder, doubleAndAdd, power.constant(0), power, power, modulus);
            // Only the addend must be below the modulus, so the base is the factor that is scanned.
            return bit.select(loop(builder, doubleAndAdd, power.constant(0), base, square, modulus), square);
        });
    }

    /** Reduces a value that is below twice the modulus. */
    private static UInt reduce(UInt value, UInt modulus) {
        UInt difference = value.resize(value.width() + 1).subtract(modulus);
        return difference.wires().last().select(value, difference).resize(modulus.width());
    }

    private interface Update {
        UInt apply(CircuitBuilder builder, UInt accumulator, Wire bit, UInt operand, UInt modulus);
    }

    /** Updates the accumulator with the highest bit of the scanned number, and shifts the next bit up. */
    private static Circuit step(int bits, Update update) {
        CircuitBuilder builder = new CircuitBuilder();
        UInt accumulator = builder.unsigned("accumulator", bits);
        UInt scanned = builder.unsigned("scanned", bits);
        UInt operand = builder.unsigned("operand", bits);
        UInt modulus = builder.unsigned("modulus", bits);
        return builder.output(
                        "accumulator",
                        update.apply(builder, accumulator, scanned.wires().last(), operand, modulus))
                .output("scanned", scanned.shiftLeft(1))
                .output("operand", operand)
                .output("modulus", modulus)
                .build();
    }

    private static UInt loop(
            CircuitBuilder builder, Circuit step, UInt start, UInt scanned, UInt operand, UInt modulus) {
        Wires state = Wires.concat(List.of(start.wires(), scanned.wires(), operand.wires(), modulus.wires()));
        return builder.repeat(step, state, scanned.width())
                .slice(0, start.width())
                .asUnsigned();
    }
}
