package io.garblekit.cutandchoose;

import io.garblekit.annotation.Internal;
import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Wire;
import io.garblekit.circuit.Wires;
import io.garblekit.concurrent.Lazy;
import io.garblekit.memory.Bits;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * An encoding by a generator [I | P]: the input is u ⊕ P·r for the encoding (u, r). Every non-empty sum of rows has at
 * least the code's distance as its weight, so fewer probed bits than that reveal nothing. A long input is cut into blocks,
 * which keeps the work linear and the circuit small.
 */
abstract class SystematicEncoding implements ProbeResistantEncoding {
    private static final int BLOCK_BITS = 4096;
    private static final Port.Format FORMAT = Port.Format.NUMBER_LSB_FIRST;

    /** The rows of P, each a number of at most so many bits. */
    record Parity(List<BigInteger> rows, int bits) {}

    /** {@code rows} holds P, each row in as many words as r has. */
    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
    private record Block(int bits, int parityBits, long[] rows, Lazy<Circuit> circuit) {
        static Block of(Parity parity) {
            List<BigInteger> rows = parity.rows();
            int bits = rows.size();
            int words = wordsFor(parity.bits());
            long[] packed = new long[bits * words];
            Arrays.setAll(
                    packed,
                    at -> rows.get(at / words)
                            .shiftRight(at % words * Long.SIZE)
                            .longValue());
            return new Block(bits, parity.bits(), packed, new Lazy<>(() -> circuitOf(rows, parity.bits())));
        }

        int encodedBits() {
            return bits + parityBits;
        }

        /** Its circuit holds the inputs, the outputs, and at most every possible sum of every run. */
        int slotsAtMost() {
            int run = runFor(bits);
            return encodedBits() + bits + ((parityBits / run + 1) << run);
        }

        Bits decode(Bits encoded, int at) {
            long[] r = new long[wordsFor(parityBits)];
            for (int column = 0; column < parityBits; column++) {
                r[column / Long.SIZE] |= (long) encoded.get(at + bits + column) << column;
            }
            return Bits.of(bits, row -> {
                long sum = encoded.get(at + row);
                for (int word = 0; word < r.length; word++) {
                    sum ^= rows[row * r.length + word] & r[word];
                }
                return Long.bitCount(sum);
            });
        }

        private static int wordsFor(int bits) {
            return (bits + Long.SIZE - 1) / Long.SIZE;
        }
    }

    private final List<Block> blocks = new ArrayList<>();
    private final int inputBits;
    private final int encodedBits;

    /** A plan needs only the sizes, so the circuit is built when it is first asked for. */
    private final Lazy<Circuit> decoder = new Lazy<>(() -> sideBySide(blocks));

    SystematicEncoding(int inputBits, IntFunction<Parity> parityFor) {
        Map<Integer, Block> bySize = new HashMap<>();
        for (int done = 0; done < inputBits; done += BLOCK_BITS) {
            blocks.add(bySize.computeIfAbsent(
                    Math.min(BLOCK_BITS, inputBits - done), bits -> Block.of(parityFor.apply(bits))));
        }
        this.inputBits = inputBits;
        this.encodedBits = blocks.stream().mapToInt(Block::encodedBits).sum();
    }

    @Override
    public final int inputBits() {
        return inputBits;
    }

    @Override
    public final int encodedBits() {
        return encodedBits;
    }

    @Override
    public final Circuit decoder() {
        return decoder.get();
    }

    /** Returns a bound on the decoder's slots, without building it. */
    @Internal
    public final int decoderSlotsAtMost() {
        int ofBlocks = blocks.stream().mapToInt(Block::slotsAtMost).max().orElse(0);
        return blocks.size() > 1 ? ofBlocks + encodedBits + inputBits : ofBlocks;
    }

    @Override
    public final Bits decode(Bits encoded) {
        if (encoded.length() != encodedBits()) {
            throw new IllegalArgumentException("the encoding has " + encodedBits() + " bits, not " + encoded.length());
        }
        List<Bits> decoded = new ArrayList<>();
        int at = 0;
        for (Block block : blocks) {
            decoded.add(block.decode(encoded, at));
            at += block.encodedBits();
        }
        return Bits.concat(decoded);
    }

    @Override
    public final Bits encode(Bits input, SecureRandom random) {
        if (input.length() != inputBits()) {
            throw new IllegalArgumentException("the input has " + inputBits() + " bits, not " + input.length());
        }
        List<Bits> encoded = new ArrayList<>();
        int at = 0;
        for (Block block : blocks) {
            Bits r = Bits.random(block.parityBits, random);
            encoded.add(block.decode(input.slice(at, block.bits).append(r), 0));
            encoded.add(r);
            at += block.bits;
        }
        return Bits.concat(encoded);
    }

    private static Circuit sideBySide(List<Block> blocks) {
        if (blocks.size() == 1) {
            return blocks.get(0).circuit().get();
        }
        CircuitBuilder builder = new CircuitBuilder();
        List<Wires> decoded = new ArrayList<>();
        for (Block block : blocks) {
            Wires encoded = builder.input("block" + decoded.size(), block.encodedBits(), FORMAT);
            decoded.add(builder.call(block.circuit().get(), encoded));
        }
        builder.output("decoded", Wires.concat(decoded), FORMAT);
        return builder.build();
    }

    /** Uses the method of the four Russians: rows are summed in short runs, and the builder shares each run's few possible sums. */
    private static Circuit circuitOf(List<BigInteger> rows, int parityBits) {
        int bits = rows.size();
        int run = runFor(bits);
        CircuitBuilder builder = new CircuitBuilder();
        Wires u = builder.input("u", bits, FORMAT);
        Wires r = builder.input("r", parityBits, FORMAT);
        Wires decoded = Wires.of(bits, row -> {
            Wire sum = u.get(row);
            for (int first = 0; first < r.width(); first += run) {
                Wire part = builder.constant(false);
                for (int column = first; column < Math.min(first + run, r.width()); column++) {
                    part = rows.get(row).testBit(column) ? part.xor(r.get(column)) : part;
                }
                sum = sum.xor(part);
            }
            return sum;
        });
        builder.output("decoded", decoded, FORMAT);
        return builder.build();
    }

    private static int runFor(int rows) {
        return Math.max(1, Math.min(8, Integer.SIZE - Integer.numberOfLeadingZeros(rows) - 3));
    }
}
