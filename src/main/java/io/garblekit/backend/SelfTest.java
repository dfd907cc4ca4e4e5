package io.garblekit.backend;

import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Segment;
import io.garblekit.circuit.Wires;
import io.garblekit.io.Keywords;
import io.garblekit.kernel.CipherKernel;
import io.garblekit.kernel.GateKernel;
import io.garblekit.kernel.Kernel;
import io.garblekit.kernel.LegoKernel;
import io.garblekit.kernel.ShareKernel;
import io.garblekit.kernel.portable.PortableKernel;
import io.garblekit.memory.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** Runs every operation of a kernel beside the portable one, which rests on the JDK's own AES and SHA-256. */
final class SelfTest {
    private static final int ROW_BYTES = 80;
    private static final int BYTES = 128 * ROW_BYTES;

    private final Kernel candidate;
    private final Kernel reference = PortableKernel.create();
    private final Buffer data = Buffer.allocate(BYTES);
    private final Buffer key = data.slice(0, Buffer.BLOCK);
    private final Buffer expected = Buffer.allocate(BYTES);
    private final Buffer actual = Buffer.allocate(BYTES);
    private final List<String> faults = new ArrayList<>();

    private SelfTest(Kernel candidate) {
        this.candidate = candidate;
        for (int at = 0; at < BYTES; at += Long.BYTES) {
            data.putLong(at, Long.rotateLeft((at + 1) * 0x9e3779b97f4a7c15L, at / Long.BYTES));
        }
    }

    /** Returns the first operation on which the kernels differ. */
    static Optional<String> firstFault(Kernel candidate) {
        SelfTest test = new SelfTest(candidate);
        test.compareLoops();
        test.compareGates(1);
        test.compareBuckets();
        test.comparePlainGates();
        test.compareGates(GateKernel.LANES);
        test.compareShares();
        test.compareMaskedGates(1);
        test.compareMaskedGates(GateKernel.LANES);
        return test.faults.stream().findFirst();
    }

    private void compareLoops() {
        byte[] prefix = data.slice(0, CipherKernel.PREFIX_BYTES).toArray();
        Buffer row = data.slice(0, ROW_BYTES);
        compare(
                "AES-CTR",
                (kernel, out) -> kernel.ciphers()
                        .aesCtr(data.slice(0, 2 * Buffer.BLOCK), 1, 2, data.item(1, 1200), out.slice(0, 1200)));
        compare(
                "SHA-256",
                (kernel, out) ->
                        kernel.ciphers().sha256(prefix, 1, 2, row, out.slice(0, 20 * CipherKernel.DIGEST_BYTES)));
        for (int labels = 1; labels <= 2; labels++) {
            Buffer messages = data.slice(0, 16 * labels * Buffer.BLOCK);
            compare(
                    "SHA-256",
                    (kernel, out) -> kernel.ciphers()
                            .sha256(prefix, 1, 2, messages, out.item(0, 16 * CipherKernel.DIGEST_BYTES)));
        }
        compare(
                "the OT hash",
                (kernel, out) -> kernel.ciphers().hashRows(key, row, 1, key, out.slice(0, 2 * ROW_BYTES)));
        compare("transposition", (kernel, out) -> kernel.linear().transpose(data, 128, out));
        compare(
                "GF(2^128) sums",
                (kernel, out) -> kernel.linear().gf128Sums(data.item(1, ROW_BYTES), row, out.item(0, 16)));
        compare("XOR", (kernel, out) -> kernel.linear().xor(out.item(1, ROW_BYTES), row));
        compare("selection", (kernel, out) -> kernel.linear().xorWhere(out, row, key, 128));
        compare("selection from a pair", (kernel, out) -> kernel.linear().select(data, key, 64, out.part(0, 2)));
        compare("copying blocks", (kernel, out) -> kernel.linear().copyBlocks(data, 3, out, 2, 9));
        compare("comparison", (kernel, out) -> {
            out.putLong(0, kernel.linear().equalityMask(row, row));
            out.putLong(Long.BYTES, kernel.linear().equalityMask(row, data.item(1, ROW_BYTES)));
        });
        compare(
                "gathering",
                (kernel, out) -> kernel.linear()
                        .xorGathered(out.slice(0, 64), data, Buffer.copyOf(new byte[] {9, 0, 0, 0, 2, 0, 0, 0})));
        compare(
                "row products",
                (kernel, out) ->
                        kernel.linear().multiplyRows(data.slice(0, 32), data, 128, out.slice(0, 2 * ROW_BYTES)));
        compare("keyed hashing", (kernel, out) -> kernel.lego().hashUnderKeys(row, out.slice(0, 2 * ROW_BYTES)));
    }

    /** With one gate in a bucket any label wins, so random bytes will do. */
    private void compareBuckets() {
        CompiledCircuit circuit = smallCircuit();

        int labelBytes = circuit.slots() * Buffer.BLOCK;
        Buffer slots = Buffer.allocate(2 * labelBytes);
        int outputsAt = circuit.firstOutputSlot() * Buffer.BLOCK;
        compare("soldering and buckets", (kernel, out) -> {
            slots.copyFrom(data.item(1, slots.size()));
            circuit.forEachSegment(segment -> {
                int gates = (int) segment.ands();
                Buffer fields = data.slice(0, gates * LegoKernel.GATE_BLOCKS * Buffer.BLOCK);
                kernel.lego().solder(segment, 2, slots, fields, out.item(1, gates * 4 * Buffer.BLOCK));
                kernel.lego()
                        .evaluateBuckets(
                                segment,
                                1,
                                slots,
                                fields,
                                data.item(1, gates * 2 * Buffer.BLOCK),
                                out.item(0, Buffer.BLOCK));
            });
            out.put(BYTES - labelBytes, slots, outputsAt, circuit.outputBits() * Buffer.BLOCK);
        });
    }

    private void comparePlainGates() {
        CompiledCircuit circuit = smallCircuit();
        compare(
                "gates in the clear",
                (kernel, out) ->
                        circuit.forEachSegment(segment -> kernel.gates().runPlain(segment, out)));
    }

    private static CompiledCircuit smallCircuit() {
        CircuitBuilder builder = new CircuitBuilder();
        Wires in = builder.input("in", 5, Port.Format.NUMBER_LSB_FIRST);
        builder.output("out", in.xor(in.reverse()).and(in.isZero()), Port.Format.NUMBER_LSB_FIRST);
        return builder.build().compiled();
    }

    private void compareGates(int copies) {
        CompiledCircuit circuit = smallCircuit();
        Buffer keys = data.item(1, copies * Buffer.BLOCK);
        Buffer labels = Buffer.allocate(circuit.slots() * keys.size());
        for (GateKernel.Mode mode : GateKernel.Mode.values()) {
            compare(Keywords.of(mode), (kernel, out) -> {
                labels.copyFrom(data.item(1, labels.size()));
                circuit.forEachSegment(segment -> kernel.gates().run(mode, segment, labels, keys, 7, out, 0));
                Buffer outputs =
                        labels.slice(circuit.firstOutputSlot() * keys.size(), circuit.outputBits() * keys.size());
                out.put(BYTES - outputs.size(), outputs, 0, outputs.size());
            });
        }
        compare("the differences of an audit", (kernel, out) -> {
            labels.copyFrom(data.item(1, labels.size()))
                    .item(Segment.SCRATCH_SLOT, keys.size())
                    .wipe();
            circuit.forEachSegment(
                    segment -> kernel.gates().run(GateKernel.Mode.AUDIT, segment, labels, keys, 7, out, 0));
            out.put(0, labels, Segment.SCRATCH_SLOT * keys.size(), keys.size());
        });
    }

    private void compareShares() {
        Buffer shares = data.slice(0, 3 * ShareKernel.LEAKY_STEP * Buffer.BLOCK);
        int planeBytes = shares.size() / 3;
        compare(
                "sums of leaves",
                (kernel, out) -> kernel.shares()
                        .sumLeaves(
                                data.slice(0, 256 * ShareKernel.SEED_BYTES),
                                2,
                                7,
                                key,
                                out.slice(0, 64 * 48),
                                out.slice(64 * 48, 128 * 48)));
        compare(
                "lowest bits",
                (kernel, out) -> kernel.shares().lowestBits(data.slice(0, 77 * Buffer.BLOCK), out.slice(0, 10)));
        compare(
                "leaky triples",
                (kernel, out) -> kernel.shares()
                        .leakyAnd(
                                key,
                                data.item(1, 2 * Buffer.BLOCK),
                                7,
                                shares,
                                data.item(1, shares.size()),
                                out.item(0, planeBytes),
                                out.item(1, planeBytes)));
    }

    private void compareMaskedGates(int copies) {
        CompiledCircuit circuit = smallCircuit();
        Buffer slots = Buffer.allocate(circuit.slots() * copies * Buffer.BLOCK);
        compare(
                "masked gates",
                (kernel, out) -> circuit.forEachSegment(segment -> {
                    int bytes = (int) segment.ands() * copies * Buffer.BLOCK;
                    IntFunction<ShareKernel.Gates> gates = step -> new ShareKernel.Gates(
                            segment,
                            copies,
                            slots.copyFrom(data.item(1, slots.size())),
                            out.item(3 * step, bytes),
                            out.item(3 * step + 1, bytes),
                            out.item(3 * step + 2, bytes));
                    kernel.shares().trace(gates.apply(0));
                    kernel.shares().garble(gates.apply(1), data.slice(0, bytes), key, 7, data.item(1, Buffer.BLOCK));
                    kernel.shares().evaluate(gates.apply(2), data.slice(0, bytes), key, 7);
                }));
    }

    private void compare(String operation, BiConsumer<Kernel, Buffer> run) {
        run.accept(reference, expected.copyFrom(data));
        run.accept(candidate, actual.copyFrom(data));
        if (!actual.contentEquals(expected)) {
            faults.add(operation);
        }
    }
}
