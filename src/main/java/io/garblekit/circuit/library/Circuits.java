package io.garblekit.circuit.library;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wires;
import java.util.List;
import java.util.function.Supplier;

/** The built-in circuits. Each call builds its circuit anew, so keep the result. */
public final class Circuits {
    private static final int BLOCK_BITS = 128;

    /** A built-in circuit under the name that job files use. */
    public record Entry(String name, String description, Supplier<Circuit> builder) {}

    private static final List<Entry> CATALOGUE = List.of(
            new Entry("aes128", "AES-128 of one block", Circuits::aes128),
            new Entry("aes128-split", "AES-128 of one block under key1 XOR key2", Circuits::aes128Split));

    private Circuits() {}

    public static List<Entry> catalogue() {
        return CATALOGUE;
    }

    /** Inputs {@code key} and {@code block}; output {@code ciphertext}. */
    public static Circuit aes128() {
        CircuitBuilder builder = new CircuitBuilder();
        return encryptUnder(builder.input("key", BLOCK_BITS, Port.Format.BYTES), builder);
    }

    /** Inputs {@code key1}, {@code key2} and {@code block}; output {@code ciphertext}. */
    public static Circuit aes128Split() {
        CircuitBuilder builder = new CircuitBuilder();
        Wires key1 = builder.input("key1", BLOCK_BITS, Port.Format.BYTES);
        Wires key2 = builder.input("key2", BLOCK_BITS, Port.Format.BYTES);
        return encryptUnder(key1.xor(key2), builder);
    }

    private static Circuit encryptUnder(Wires key, CircuitBuilder builder) {
        Wires block = builder.input("block", BLOCK_BITS, Port.Format.BYTES);
        builder.output("ciphertext", Aes.encrypt128(key, block), Port.Format.BYTES);
        return builder.build();
    }
}
