package io.garblekit.circuit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** The gates of unsigned arithmetic, on rows of equal width with the lowest bit first. Unused results cost nothing. */
final class Arithmetic {
    private Arithmetic() {}

    /** Returns the sum and then the carry, at one AND for each carry (Kolesnikov, Sadeghi and Schneider, 2009). */
    static Wires add(Wires a, Wires b, Wire carryIn) {
        Wire[] sum = new Wire[a.width() + 1];
        Wire carry = carryIn;
        for (int i = 0; i < a.width(); i++) {
            sum[i] = a.get(i).xor(carry).xor(b.get(i));
            carry = majority(a.get(i), b.get(i), carry);
        }
        sum[a.width()] = carry;
        return Wires.of(sum);
    }

    /** Returns the difference and then the borrow: a − b is the complement of (NOT a) + b. */
    static Wires subtract(Wires a, Wires b) {
        Wires sum = add(a.not(), b, zero(a));
        return sum.slice(0, a.width()).not().append(Wires.of(sum.last()));
    }

    /** Returns the low half of the product. */
    static Wires multiply(Wires a, Wires b) {
        int width = a.width();
        Wire[] product = new Wire[width];
        Wires upper = a.and(b.get(0));
        product[0] = upper.get(0);
        for (int i = 1; i < width; i++) {
            upper = add(upper.slice(1, width - i), a.slice(0, width - i).and(b.get(i)), zero(a));
            product[i] = upper.get(0);
        }
        return Wires.of(product);
    }

    /** Returns quotient and remainder by long division. The remainder grows by a bit each step, so the early steps are narrow. */
    static List<Wires> divide(Wires dividend, Wires divisor) {
        int width = dividend.width();
        Wire[] fitsIn = new Wire[width + 1];
        fitsIn[width] = zero(dividend).not();
        for (int bits = width - 1; bits > 0; bits--) {
            fitsIn[bits] = fitsIn[bits + 1].and(divisor.get(bits).not());
        }
        Wire[] quotient = new Wire[width];
        Wires remainder = Wires.of();
        for (int bits = 1; bits <= width; bits++) {
            remainder = Wires.of(dividend.get(width - bits)).append(remainder);
            Wires difference = subtract(remainder, divisor.slice(0, bits));
            quotient[width - bits] = fitsIn[bits].and(difference.last().not());
            remainder = quotient[width - bits].select(difference.slice(0, bits), remainder);
        }
        return List.of(Wires.of(quotient), remainder);
    }

    /** Adds three bits of one weight at a time: n ANDs less the ones in n, which is optimal (Boyar and Peralta, 2008). */
    static Wires bitCount(Wires bits) {
        List<Wire> count = new ArrayList<>();
        Deque<Wire> column = new ArrayDeque<>();
        IntStream.range(0, bits.width()).mapToObj(bits::get).forEach(column::add);
        while (!column.isEmpty()) {
            Deque<Wire> carries = new ArrayDeque<>();
            while (column.size() > 1) {
                Wire a = column.remove();
                Wire b = column.remove();
                Wire c = column.isEmpty() ? zero(bits) : column.remove();
                column.add(a.xor(c).xor(b));
                carries.add(majority(a, b, c));
            }
            count.add(column.remove());
            column = carries;
        }
        return Wires.of(count.size(), count::get);
    }

    /** Returns whether the index is 0, 1, … for as many values below {@code limit} as it can take. */
    static List<Wire> oneHot(Wires index, int limit) {
        List<Wire> prefixes = List.of(zero(index).not());
        for (int i = index.width() - 1; i >= 0; i--) {
            List<Wire> longer = new ArrayList<>();
            for (Wire prefix : prefixes) {
                Wire withOne = prefix.and(index.get(i));
                longer.addAll(List.of(prefix.xor(withOne), withOne));
            }
            int needed = limit == 0 ? 0 : ((limit - 1) >>> Math.min(i, 31)) + 1;
            prefixes = longer.subList(0, Math.min(longer.size(), needed));
        }
        return prefixes;
    }

    private static Wire majority(Wire a, Wire b, Wire c) {
        return c.xor(a.xor(c).and(b.xor(c)));
    }

    private static Wire zero(Wires beside) {
        return beside.get(0).builder.constant(false);
    }
}
