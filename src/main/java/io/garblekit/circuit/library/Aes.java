package io.garblekit.circuit.library;

import io.garblekit.annotation.Internal;
import io.garblekit.circuit.ByteString;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** AES (FIPS 197) as gates. Only its S-boxes need AND gates. Inside, a byte has its lowest bit first. */
@Internal
public final class Aes {
    private static final int BYTES = 16;
    private static final int REDUCTION = 0x1b;

    private Aes() {}

    /** Expands the key once, and returns a cipher whose every use is a call to one subcircuit. */
    static UnaryOperator<ByteString> keyed(CircuitBuilder builder, ByteString key) {
        ByteString roundKeys = expand(key);
        CircuitBuilder inner = new CircuitBuilder();
        ByteString ciphertext = encrypt(inner.bytes("roundKeys", roundKeys.length()), inner.bytes("block", BYTES));
        Circuit rounds = inner.output("ciphertext", ciphertext).build();
        return block -> block.with(builder.call(rounds, roundKeys, block));
    }

    /** Returns all round keys of a key of 16 or 32 bytes. */
    public static ByteString expand(ByteString key) {
        int length = key.length();
        List<Wires> bytes = new ArrayList<>(toBytes(key));
        int roundConstant = 1;
        for (int i = length; i < BYTES * (length / 4 + 7); i++) {
            Wires previous = bytes.get(i - 4);
            if (i % length < 4) {
                previous = AesSbox.apply(bytes.get(i / 4 * 4 - 4 + (i + 1) % 4));
            } else if (i % BYTES < 4) {
                previous = AesSbox.apply(previous);
            }
            bytes.add(AesSbox.addConstant(bytes.get(i - length).xor(previous), i % length == 0 ? roundConstant : 0));
            if (i % length == 0) {
                roundConstant = ((roundConstant << 1) ^ ((roundConstant >>> 7) * REDUCTION)) & 0xff;
            }
        }
        return fromBytes(bytes, key);
    }

    public static ByteString encrypt(ByteString roundKeys, ByteString block) {
        int rounds = roundKeys.length() / BYTES - 1;
        List<Wires> state = add(toBytes(block), toBytes(roundKeys.slice(0, BYTES)));
        for (int round = 1; round <= rounds; round++) {
            state = shiftRows(state.stream().map(AesSbox::apply).toList());
            state = add(round < rounds ? mixColumns(state) : state, toBytes(roundKeys.slice(BYTES * round, BYTES)));
        }
        return fromBytes(state, block);
    }

    private static List<Wires> shiftRows(List<Wires> state) {
        return sixteen(i -> state.get((i + 4 * (i % 4)) % BYTES));
    }

    /** Computes 2a + 3b + c + d as 2(a + b) + b + (c + d), so that the rows share the sums of neighbours. */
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

    private static List<Wires> toBytes(ByteString string) {
        return IntStream.range(0, string.length())
                .mapToObj(i -> string.get(i).wires())
                .toList();
    }

    private static ByteString fromBytes(List<Wires> bytes, ByteString like) {
        return like.with(Wires.concat(bytes.stream().map(Wires::reverse).toList()));
    }

    private static List<Wires> sixteen(IntFunction<Wires> byteAt) {
        return IntStream.range(0, BYTES).mapToObj(byteAt).toList();
    }
}
