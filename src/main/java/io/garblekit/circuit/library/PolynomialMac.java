package io.garblekit.circuit.library;

import io.garblekit.annotation.Internal;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.util.List;
import java.util.stream.IntStream;

/** A one-time MAC: the tag of blocks c_1 … c_n under the keys a and b is b + Σ c_i·a^(n+1−i), in GF(2^64) or GF(2^128). */
@Internal
public final class PolynomialMac {
    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    private PolynomialMac() {}

    /**
     * Returns a circuit from {@code a}, {@code b} and {@code message} to {@code tag}. The keys and the tag have the smaller of
     * the two widths at which a forgery succeeds with probability at most 2^-security.
     */
    public static Circuit circuit(int messageBits, int security) {
        int lgBlocks = Integer.SIZE - Integer.numberOfLeadingZeros(messageBits / 64);
        int width = security + lgBlocks <= 64 ? 64 : 128;
        Circuit multiplier = multiplier(width);

        CircuitBuilder builder = new CircuitBuilder();
        Wires a = builder.input("a", width, FORMAT);
        Wires b = builder.input("b", width, FORMAT);
        Wires padded = builder.input("message", messageBits, FORMAT).append(builder.zeros(width - 1));
        Wires sum = builder.zeros(width);
        for (int first = 0; first < messageBits; first += width) {
            sum = builder.call(multiplier, sum.xor(padded.slice(first, width)).append(a));
        }
        builder.output("tag", sum.xor(b), FORMAT);
        return builder.build();
    }

    /** Multiplies modulo x^64 + x^4 + x^3 + x + 1, or x^128 + x^7 + x^2 + x + 1. */
    private static Circuit multiplier(int width) {
        List<Integer> lowTerms = width == 64 ? List.of(4, 3, 1, 0) : List.of(7, 2, 1, 0);
        CircuitBuilder builder = new CircuitBuilder();
        Wires product = karatsuba(builder, builder.input("x", width, FORMAT), builder.input("y", width, FORMAT));
        Wire[] terms =
                IntStream.range(0, product.width()).mapToObj(product::get).toArray(Wire[]::new);
        for (int degree = terms.length - 1; degree >= width; degree--) {
            for (int term : lowTerms) {
                terms[degree - width + term] = terms[degree - width + term].xor(terms[degree]);
            }
        }
        builder.output("product", Wires.of(terms).slice(0, width), FORMAT);
        return builder.build();
    }

    /** Returns the product of two polynomials of n terms, as 2n terms, in n^1.58 AND gates; n is a power of two. */
    private static Wires karatsuba(CircuitBuilder builder, Wires x, Wires y) {
        if (x.width() == 1) {
            return Wires.of(x.get(0).and(y.get(0)), builder.constant(false));
        }
        int half = x.width() / 2;
        Wires low = karatsuba(builder, x.slice(0, half), y.slice(0, half));
        Wires high = karatsuba(builder, x.slice(half, half), y.slice(half, half));
        Wires both = karatsuba(
                builder,
                x.slice(0, half).xor(x.slice(half, half)),
                y.slice(0, half).xor(y.slice(half, half)));
        Wires padding = builder.zeros(half);
        return low.append(high).xor(Wires.concat(List.of(padding, both.xor(low).xor(high), padding)));
    }
}
