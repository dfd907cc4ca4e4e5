package io.garblekit.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Segment;
import io.garblekit.circuit.Wires;
import io.garblekit.kernel.KernelTest.ForEachKernel;
import io.garblekit.kernel.ShareKernel.Gates;
import io.garblekit.kernel.portable.PortableKernel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.RandomCircuit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

class ShareKernelTest {
    private static final ShareKernel PORTABLE = PortableKernel.create().shares();

    private final Coins coins = new Coins(1);

    @ForEachKernel
    void leavesAreSummedAsDefined(Kernel kernel) {
        for (int k = 1; k <= 8; k++) {
            int blocks = 1 + k % 3 * 3;
            int chunks = (127 + k) / k;
            Buffer seeds = coins.buffer(32 * (((chunks - 1) << k) + (1 << (128 - (chunks - 1) * k))));
            Bits delta = k % 4 == 0 ? Bits.zeros(0) : coins.bits(128);
            Buffer sums = coins.buffer(chunks * blocks * 16);
            Buffer rows = coins.buffer(128 * blocks * 16);
            byte[] expectedSums = sums.toArray();
            byte[] expectedRows = new byte[rows.size()];
            Cursor seed = seeds.cursor();
            for (int first = 0; first < 128; first += k) {
                int bits = Math.min(k, 128 - first);
                for (int leaf = 0; leaf < 1 << bits; leaf++) {
                    byte[] stream = stream(seed.next(32), 0xfffffffeL, blocks);
                    add(expectedSums, first / k, stream, 1);
                    for (int bit = 0; bit < bits; bit++) {
                        add(expectedRows, first + bit, stream, (leaf >> bit) & 1);
                    }
                }
                byte[] sum = Buffer.copyOf(expectedSums).part(first / k, chunks).toArray();
                for (int row = first; row < first + bits && delta.length() > 0; row++) {
                    add(expectedRows, row, sum, delta.get(row));
                }
            }

            kernel.shares()
                    .sumLeaves(seeds, k, 0xfffffffeL, delta.writeTo(Buffer.allocate(delta.length() / 8)), sums, rows);
            assertThat(sums.toArray()).as("k = " + k).isEqualTo(expectedSums);
            assertThat(rows.toArray()).as("k = " + k).isEqualTo(expectedRows);
        }
    }

    @ForEachKernel
    void lowestBitsArePacked(Kernel kernel) {
        for (int count : new int[] {0, 1, 7, 8, 9, 31, 32, 33, 100}) {
            Buffer blocks = coins.buffer(16 * count);
            Buffer bits = coins.buffer(Bits.bytesFor(count));
            kernel.shares().lowestBits(blocks, bits);
            assertThat(bits.toArray())
                    .isEqualTo(Bits.of(count, i -> blocks.getByte(16 * i))
                            .writeTo(Buffer.allocate(bits.size()))
                            .toArray());
        }
    }

    @ForEachKernel
    void leakyTriplesAreTheSameOnEveryKernel(Kernel kernel) {
        assertThat(leakyAnd(kernel.shares(), coins.buffer(48 * 24), 24))
                .isEqualTo(leakyAnd(PORTABLE, new Coins(1).buffer(48 * 24), 24));
    }

    /** A peer can make all keys equal, and then equal pads would cancel. */
    @ForEachKernel
    void eachLeakyTripleHasAHashOfItsOwnInEachDirection(Kernel kernel) {
        Buffer both = Buffer.copyOf(leakyAnd(kernel.shares(), Buffer.allocate(48 * 16), 16));
        assertThat(IntStream.range(0, 32).mapToObj(i -> both.getLong(16 * i)))
                .doesNotHaveDuplicates()
                .doesNotContain(0L);
    }

    /** With equal pads, the XOR of the two rows would be the operands' label. */
    @ForEachKernel
    void aGateWithEqualOperandsHasUnrelatedRows(Kernel kernel) {
        CircuitBuilder builder = new CircuitBuilder();
        Wires operands = builder.input("in", 2, Port.Format.NUMBER_LSB_FIRST);
        CompiledCircuit circuit = builder.output(
                        "out", Wires.of(operands.get(0).and(operands.get(1))), Port.Format.NUMBER_LSB_FIRST)
                .build()
                .compiled();
        Buffer slots = Buffer.allocate(16 * circuit.slots());
        Buffer planes = Buffer.allocate(64);
        circuit.forEachSegment(segment -> {
            List<Buffer> own = IntStream.range(0, 4)
                    .mapToObj(i -> planes.slice(16 * i, 16 * (int) segment.ands()))
                    .toList();
            kernel.shares()
                    .garble(
                            new Gates(segment, 1, slots, own.get(0), own.get(1), own.get(2)),
                            own.get(3),
                            coins.buffer(16),
                            0,
                            coins.buffer(16));
        });
        assertThat(planes.getLong(0)).isNotEqualTo(planes.getLong(16));
    }

    @ForEachKernel
    void gatesAreTheSameOnEveryKernel(Kernel kernel) {
        for (int seed = 0; seed < 12; seed++) {
            CompiledCircuit circuit = (seed == 0
                            ? Fixtures.AES
                            : RandomCircuit.of(seed, 9, 20, seed * seed * 20, 30)
                                    .circuit())
                    .compiled();
            for (int copies : new int[] {1, GateKernel.LANES}) {
                for (int mode = 0; mode < 3; mode++) {
                    assertThat(walk(kernel.shares(), circuit, copies, mode))
                            .isEqualTo(walk(PORTABLE, circuit, copies, mode));
                }
            }
        }
    }

    @ForEachKernel
    void sizesThatDoNotFitAreRefused(Kernel kernel) {
        ShareKernel shares = kernel.shares();
        Buffer block = Buffer.allocate(16);
        Buffer none = Buffer.allocate(0);
        Buffer square = Buffer.allocate(128 * 16);
        Buffer large = Buffer.allocate(1 << 18);
        List<Segment> segments = new ArrayList<>();
        Fixtures.AES.compiled().forEachSegment(segments::add);
        Segment segment = segments.get(0);
        Buffer slots = Buffer.allocate(1 << 18);
        Gates sound = new Gates(segment, 1, slots, large, large, large);
        List<Runnable> calls = List.of(
                () -> shares.sumLeaves(Buffer.allocate(256 * 32), 0, 0, none, square, square),
                () -> shares.sumLeaves(Buffer.allocate(256 * 32), 9, 0, none, square, square),
                () -> shares.sumLeaves(Buffer.allocate(255 * 32), 1, 0, none, square, square),
                () -> shares.sumLeaves(Buffer.allocate(256 * 32), 1, 0, none, block, square),
                () -> shares.sumLeaves(Buffer.allocate(256 * 32), 1, 0, square, square, square),
                () -> shares.lowestBits(square, none),
                () -> shares.leakyAnd(block, Buffer.allocate(32), 0, square, square, square, square),
                () -> shares.leakyAnd(
                        block, Buffer.allocate(32), 0, Buffer.allocate(48), Buffer.allocate(48), block, block),
                () -> shares.trace(new Gates(segment, 2, slots, large, large, large)),
                () -> shares.trace(new Gates(segment, 1, Buffer.allocate(160), large, large, large)),
                () -> shares.trace(new Gates(segment, 1, slots, block, block, block)),
                () -> shares.trace(new Gates(segment, 1, slots, block, large, large)),
                () -> shares.garble(sound, large, block, 0, none),
                () -> shares.garble(sound, block, block, 0, block),
                () -> shares.evaluate(sound, large, none, 0));
        for (int i = 0; i < calls.size(); i++) {
            assertThatThrownBy(calls.get(i)::run).as("call " + i).isInstanceOf(IllegalArgumentException.class);
        }
    }

    /** Returns the halves, followed by the sums. Keys of zero get MACs of zero. */
    private static byte[] leakyAnd(ShareKernel kernel, Buffer shares, int count) {
        Coins coins = new Coins(2);
        Buffer both = Buffer.allocate(32 * count);
        Buffer macs = shares.getLong(0) == 0 ? shares : coins.buffer(shares.size());
        kernel.leakyAnd(
                coins.buffer(16), coins.buffer(32), 0xfffffffdL, shares, macs, both.part(0, 2), both.part(1, 2));
        return both.toArray();
    }

    /** Returns all planes and the outputs' slots after tracing, garbling or evaluating random blocks. */
    private static byte[] walk(ShareKernel kernel, CompiledCircuit circuit, int copies, int mode) {
        Coins coins = new Coins(3);
        Buffer slots = coins.buffer(16 * copies * circuit.slots());
        int planeBytes = 16 * copies * (int) circuit.ands();
        Buffer all = coins.buffer(4 * planeBytes + 16 * copies * circuit.outputBits());
        List<Cursor> planes = IntStream.range(0, 4)
                .mapToObj(i -> all.item(i, planeBytes).cursor())
                .toList();
        Buffer key = coins.buffer(16);
        Buffer delta = coins.buffer(16);
        circuit.forEachSegment(segment -> {
            List<Buffer> own = planes.stream()
                    .map(plane -> plane.next(16 * copies * (int) segment.ands()))
                    .toList();
            Gates gates = new Gates(segment, copies, slots, own.get(0), own.get(1), own.get(2));
            switch (mode) {
                case 0 -> kernel.trace(gates);
                case 1 -> kernel.garble(gates, own.get(3), key, 0xfffffff0L, delta);
                default -> kernel.evaluate(gates, own.get(3), key, 0xfffffff0L);
            }
        });
        all.put(4 * planeBytes, slots, 16 * copies * circuit.firstOutputSlot(), 16 * copies * circuit.outputBits());
        return all.toArray();
    }

    private static byte[] stream(Buffer seed, long first, int blocks) {
        Buffer counters = Buffer.allocate(16 * blocks);
        for (int i = 0; i < blocks; i++) {
            counters.putLong(16 * i, seed.getLong(16) ^ (first + i));
            counters.putLong(16 * i + 8, seed.getLong(24));
        }
        return Fixtures.jdkAes(seed.slice(0, 16).toArray(), counters.toArray());
    }

    private static void add(byte[] rows, int row, byte[] stream, int times) {
        for (int i = 0; i < stream.length; i++) {
            rows[row * stream.length + i] ^= (byte) (stream[i] * times);
        }
    }
}
