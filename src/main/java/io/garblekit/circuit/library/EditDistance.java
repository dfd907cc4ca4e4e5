package io.garblekit.circuit.library;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.UInt;
import io.garblekit.circuit.Wires;

/**
 * Levenshtein distance by the difference method of Myers (1999). A column of the table is held as where it rises and
 * where it falls, so a cell costs a few gates whatever the length. One column is a subcircuit, repeated.
 */
final class EditDistance {
    private EditDistance() {}

    static Circuit circuit(int symbols, int symbolBits) {
        int bits = symbols * symbolBits;
        Port.Format format = symbolBits % 8 == 0 ? Port.Format.BYTES : Port.Format.NUMBER_MSB_FIRST;
        CircuitBuilder builder = new CircuitBuilder();
        Wires strings = builder.input("a", bits, format).append(builder.input("b", bits, format));
        Wires firstColumn = builder.zeros(symbols).not().append(builder.zeros(symbols));
        Wires last = builder.repeat(nextColumn(symbols, symbolBits), firstColumn.append(strings), symbols);

        // The last column starts at the length, and the distance is where it ends.
        UInt rises = last.slice(0, symbols).bitCount();
        UInt falls = last.slice(symbols, symbols).bitCount();
        return builder.output("distance", rises.add(symbols).subtract(falls)).build();
    }

    /** Takes the first symbol of b, and moves it to the end. */
    private static Circuit nextColumn(int symbols, int symbolBits) {
        CircuitBuilder builder = new CircuitBuilder();
        UInt rises = builder.unsigned("rises", symbols);
        UInt falls = builder.unsigned("falls", symbols);
        UInt a = builder.unsigned("a", symbols * symbolBits);
        UInt b = builder.unsigned("b", symbols * symbolBits);
        Wires symbol = b.wires().slice(0, symbolBits);
        UInt matches = Wires.of(
                        symbols,
                        i -> a.wires()
                                .slice(i * symbolBits, symbolBits)
                                .xor(symbol)
                                .isZero())
                .asUnsigned();

        // Where a cell equals its diagonal neighbour. A column never both rises and falls, so XOR serves for some ORs.
        UInt level = matches.and(rises).add(rises).xor(rises).or(matches).or(falls);
        UInt lower = rises.and(level);
        UInt higher = falls.xor(level.xor(rises).xor(lower).not());
        UInt higherAbove = higher.shiftLeft(1).xor(higher.constant(1));
        UInt nextFalls = higherAbove.and(level);
        UInt nextRises =
                lower.shiftLeft(1).or(level.xor(higherAbove).xor(nextFalls).not());
        return builder.output("rises", nextRises)
                .output("falls", nextFalls)
                .output("a", a)
                .output("b", b.rotateRight(symbolBits))
                .build();
    }
}
