package io.garblekit.circuit;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Adds many bits of any weights, at one AND gate for each. Constants cost next to nothing. */
final class BitSum {
    private final CircuitBuilder builder;
    private final List<Deque<Wire>> columns;
    private BigInteger constant = BigInteger.ZERO;

    /** The sum is taken modulo 2^width. */
    BitSum(CircuitBuilder builder, int width) {
        this.builder = builder;
        this.columns =
                Stream.<Deque<Wire>>generate(ArrayDeque::new).limit(width).toList();
    }

    /** Adds the bit times 2^position, or subtracts that as NOT bit − 1. */
    void add(Wire bit, int position, boolean negative) {
        if (position >= columns.size() || bit.isAlways(false)) {
            return;
        }
        BigInteger weight = BigInteger.ONE.shiftLeft(position);
        if (bit.isAlways(true)) {
            constant = constant.add(negative ? weight.negate() : weight);
        } else {
            columns.get(position).add(negative ? bit.not() : bit);
            constant = negative ? constant.subtract(weight) : constant;
        }
    }

    Wires total() {
        Wire[] sum = new Wire[columns.size()];
        for (int position = 0; position < sum.length; position++) {
            Deque<Wire> column = columns.get(position);
            if (constant.testBit(position) || column.isEmpty()) {
                column.add(builder.constant(constant.testBit(position)));
            }
            while (column.size() > 1) {
                Wires first = Wires.of(column.remove());
                Wires second = Wires.of(column.remove());
                Wires added =
                        Arithmetic.add(first, second, column.isEmpty() ? builder.constant(false) : column.remove());
                column.add(added.get(0));
                if (position + 1 < sum.length) {
                    columns.get(position + 1).add(added.get(1));
                }
            }
            sum[position] = column.remove();
        }
        return Wires.of(sum);
    }
}
