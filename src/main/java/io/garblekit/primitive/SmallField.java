package io.garblekit.primitive;

import io.garblekit.annotation.Internal;
import java.util.stream.IntStream;

/** GF(2^bits) by tables, modulo the lowest polynomial under which x generates it. It is for public values only. */
@Internal
public final class SmallField {
    private final int[] powers;
    private final int[] logarithms;

    public SmallField(int bits) {
        int[] once = powersOfPrimitiveElement(bits);
        // Twice round, so that a sum of two logarithms needs no reduction.
        this.powers = IntStream.range(0, 2 * once.length)
                .map(i -> once[i % once.length])
                .toArray();
        this.logarithms = new int[once.length + 1];
        for (int i = 0; i < once.length; i++) {
            logarithms[once[i]] = i;
        }
    }

    /** Returns x to this power, which is below 2^bits. */
    public int power(int exponent) {
        return powers[exponent];
    }

    public int multiply(int a, int b) {
        return a == 0 || b == 0 ? 0 : powers[logarithms[a] + logarithms[b]];
    }

    private static int[] powersOfPrimitiveElement(int fieldBits) {
        int[] powers = new int[(1 << fieldBits) - 1];
        for (int modulus = (1 << fieldBits) + 1; ; modulus += 2) {
            int order = 0;
            int power = 1;
            do {
                powers[order++] = power;
                power = (power << 1) ^ ((power >>> (fieldBits - 1)) * modulus);
            } while (power != 1);
            if (order == powers.length) {
                return powers;
            }
        }
    }
}
