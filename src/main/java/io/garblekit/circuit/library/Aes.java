package io.garblekit.circuit.library;

import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** AES-128 (FIPS 197) as gates. Only its 200 S-boxes need AND gates. Inside, a byte has its lowest bit first. */
final class Aes {
    private static final int ROUNDS = 10;
    private static final int BYTES = 16;
    private static final int REDUCTION = 0x1b;

    private Aes() {}

    static Wires encrypt128(Wires key, Wires block) {
        List<Wires> roundKey = toBytes(key);
        List<Wires> state = add(toBytes(block), roundKey);
        int roundConstant = 1;
        for (int round = 1; round <= ROUNDS; round++) {
            roundKey = nextRoundKey(roundKey, roundConstant);
            roundConstant = ((roundConstant << 1) ^ ((roundConstant >>> 7) * REDUCTION)) & 0xff;
            state = shiftRows(state.stream().map(AesSbox::apply).toList());
            state = add(round < ROUNDS ? mixColumns(state) : state, roundKey);
        }
        return Wires.concat(state.stream().map(Wires::reverse).toList());
    }

    static Wires addConstant(Wires value, int constant) {
        return Wires.of(8, i -> ((constant >>> i) & 1) == 1 ? value.get(i).not() : value.get(i));
    }

    private static List<Wires> nextRoundKey(List<Wires> key, int roundConstant) {
        List<Wires> next = new ArrayList<>();
        for (int i = 0; i < BYTES; i++) {
            Wires previous = i < 4 ? AesSbox.apply(key.get(12 + (i + 1) % 4)) : next.get(i - 4);
            next.add(addConstant(key.get(i).xor(previous), i == 0 ? roundConstant : 0));
        }
        return next;
    }

    private static List<Wires> shiftRows(List<Wires> state) {
        return sixteen(i -> state.get((i + 4 * (i % 4)) % BYTES));
    }

    /** 2a + 3b + c + d as 2(a + b) + b + (c + d), so that the rows share the sums of neighbours. */
    private static List<Wires> mixColumns(List<Wires> state) {
        List<Wires> neighbours = sixteen(i -> state.get(i).xor(state.get(below(i, 1))));
        return sixteen(i ->
                timesTwo(neighbours.get(i)).xor(state.get(below(i, 1)).xor(neighbours.get(below(i, 2)))));
    }

    private static int below(int index, int rows) {
        return index / 4 * 4 + (index + rows) % 4;
    }

    private static Wires timesTwo(Wires value) {
        Wire carry = value.get(7);
        return Wires.of(8, i -> {
            if (i == 0) {
                return carry;
            }
            return ((REDUCTION >>> i) & 1) == 1 ? value.get(i - 1).xor(carry) : value.get(i - 1);
        });
    }

    private static List<Wires> add(List<Wires> a, List<Wires> b) {
        return sixteen(i -> a.get(i).xor(b.get(i)));
    }

    private static List<Wires> toBytes(Wires wires) {
        return sixteen(i -> wires.slice(8 * i, 8).reverse());
    }

    private static List<Wires> sixteen(IntFunction<Wires> byteAt) {
        return IntStream.range(0, BYTES).mapToObj(byteAt).toList();
    }
}
