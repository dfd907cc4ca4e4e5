package io.garblekit.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.circuit.Circuit;
import io.garblekit.circuit.CircuitBuilder;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Port;
import io.garblekit.circuit.Segment;
import io.garblekit.circuit.Wires;
import io.garblekit.circuit.library.Circuits;
import io.garblekit.garbling.Audit;
import io.garblekit.garbling.Chunk;
import io.garblekit.garbling.GarbledInput;
import io.garblekit.garbling.GarblingKeys;
import io.garblekit.garbling.GarblingScheme;
import io.garblekit.garbling.HalfGates;
import io.garblekit.garbling.Pass;
import io.garblekit.garbling.TableStream;
import io.garblekit.garbling.WireLabels;
import io.garblekit.kernel.portable.PortableKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Polynomials;
import io.garblekit.testing.RandomCircuit;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kernel that runs here, against the definitions in {@link Kernel} worked out with the JDK alone. */
class KernelTest {
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @MethodSource("io.garblekit.kernel.KernelTest#kernels")
    @interface ForEachKernel {}

    private final Coins coins = new Coins(1);

    static List<Kernel> kernels() {
        return Fixtures.kernels();
    }

    @ForEachKernel
    void aesCtrIsTheJdks(Kernel kernel) throws GeneralSecurityException {
        for (int length : new int[] {0, 1, 15, 16, 17, 127, 128, 511, 512, 513, 5000}) {
            Buffer keys = coins.buffer(32);
            Buffer data = coins.buffer(2 * length);
            byte[] plain = data.toArray();
            kernel.ciphers().aesCtr(keys, -77, 0xfffffffeL, data);
            for (int row = 0; row < 2; row++) {
                Cipher jdk = Cipher.getInstance("AES/CTR/NoPadding");
                byte[] start = ByteBuffer.allocate(16)
                        .putLong(-77 + row)
                        .putLong(0xfffffffeL)
                        .array();
                jdk.init(
                        Cipher.ENCRYPT_MODE,
                        new SecretKeySpec(keys.part(row, 2).toArray(), "AES"),
                        new IvParameterSpec(start));
                assertThat(data.part(row, 2).toArray()).isEqualTo(jdk.doFinal(plain, row * length, length));
            }
        }
    }

    @ForEachKernel
    void sha256IsTheJdksAtEveryPaddingBoundary(Kernel kernel) throws NoSuchAlgorithmException {
        byte[] prefix = coins.bytes(CipherKernel.PREFIX_BYTES);
        for (int length = 0; length < 200; length++) {
            int count = 1 + length % 37;
            Buffer messages = coins.buffer(count * length);
            Buffer digests = Buffer.allocate(count * 32);
            kernel.ciphers().sha256(prefix, 5, 3, messages, digests);
            for (int i = 0; i < count; i++) {
                MessageDigest jdk = MessageDigest.getInstance("SHA-256");
                jdk.update(prefix);
                jdk.update(bytes(BigInteger.valueOf(5 + 3L * i)), 0, Long.BYTES);
                assertThat(digests.item(i, 32).toArray())
                        .isEqualTo(jdk.digest(messages.item(i, length).toArray()));
            }
        }
    }

    @ForEachKernel
    void hashRowsIsTheTweakableHash(Kernel kernel) {
        for (int count : new int[] {0, 1, 3, 16, 17, 24, 25, 50, 51}) {
            int blocks = count % 2 == 0 ? 3 : 1;
            Buffer key = coins.buffer(16);
            Buffer rows = coins.buffer(16 * count);
            Bits bits = coins.bits(count);
            Buffer out = coins.buffer(16 * blocks * count);
            Buffer before = Buffer.copyOf(out.toArray());
            kernel.ciphers().hashRows(key, rows, 1L << 40, bits.writeTo(Buffer.allocate(8)), out);
            for (int at = 0; at < blocks * count; at++) {
                int row = at / blocks;
                BigInteger inner = aes(block(key, 0), block(rows, row));
                BigInteger tweak = BigInteger.valueOf(2L * (at % blocks) + bits.get(row))
                        .shiftLeft(64)
                        .add(BigInteger.valueOf((1L << 40) + row));
                assertThat(block(out, at).xor(block(before, at)))
                        .isEqualTo(aes(block(key, 0), inner.xor(tweak)).xor(inner));
            }
        }
    }

    @ForEachKernel
    void transposeMovesEveryBit(Kernel kernel) {
        for (int[] size : new int[][] {{128, 128}, {128, 384}, {256, 640}, {384, 128}}) {
            int rows = size[0];
            int columns = size[1];
            Buffer matrix = coins.buffer(rows * columns / 8);
            Buffer transposed = Buffer.allocate(matrix.size());
            kernel.linear().transpose(matrix, rows, transposed);
            Bits cells = Bits.read(matrix, rows * columns);
            assertThat(Bits.read(transposed, rows * columns))
                    .isEqualTo(Bits.of(rows * columns, i -> cells.get(i % rows * columns + i / rows)));
        }
    }

    @ForEachKernel
    void gf128SumsAreSchoolbookProducts(Kernel kernel) {
        for (int blocks = 0; blocks < 10; blocks++) {
            Buffer matrix = coins.buffer(2 * 16 * blocks);
            Buffer coefficients = coins.buffer(16 * blocks);
            Buffer sums = coins.buffer(32);
            BigInteger[] expected = {block(sums, 0), block(sums, 1)};
            kernel.linear().gf128Sums(matrix, coefficients, sums);
            for (int at = 0; at < 2 * blocks; at++) {
                expected[at / blocks] = expected[at / blocks].xor(
                        Polynomials.multiply(block(matrix, at), block(coefficients, at % blocks), Polynomials.GF_128));
            }
            assertThat(List.of(block(sums, 0), block(sums, 1))).containsExactly(expected);
        }
    }

    @ForEachKernel
    void xorTouchesExactlyTheChosenBytes(Kernel kernel) {
        for (int itemBytes : new int[] {16, 32, 48, 80, 208}) {
            Bits bits = coins.bits(11);
            for (Buffer source : List.of(coins.buffer(itemBytes), coins.buffer(11 * itemBytes))) {
                Buffer target = coins.buffer(11 * itemBytes);
                byte[] expected = target.toArray();
                for (int i = 0; i < expected.length; i++) {
                    expected[i] ^= (byte) (bits.get(i / itemBytes) * source.getByte(i % source.size()));
                }
                kernel.linear().xorWhere(target, source, bits.writeTo(Buffer.allocate(2)), 11);
                assertThat(target.toArray()).isEqualTo(expected);

                kernel.linear().xor(target.slice(1, itemBytes - 3), source.slice(0, itemBytes - 3));
                for (int i = 0; i < itemBytes - 3; i++) {
                    expected[i + 1] ^= source.getByte(i);
                }
                assertThat(target.toArray()).isEqualTo(expected);
            }
        }
    }

    @ForEachKernel
    void xorWithItselfClearsTheChosenItems(Kernel kernel) {
        for (int itemBytes : new int[] {16, 32, 208}) {
            Bits bits = coins.bits(11);
            Buffer items = coins.buffer(11 * itemBytes);
            byte[] expected = items.toArray();
            for (int i = 0; i < expected.length; i++) {
                expected[i] *= (byte) (1 - bits.get(i / itemBytes));
            }
            kernel.linear().xorWhere(items, items, bits.writeTo(Buffer.allocate(2)), 11);
            assertThat(items.toArray()).isEqualTo(expected);
        }
    }

    /** Six gates that share a wire, in one level: two groups, the second short. */
    @ForEachKernel
    void tablesAreHalfGatesUnderMitccrh(Kernel kernel) {
        CircuitBuilder builder = new CircuitBuilder();
        Wires in = builder.input("in", 7, Port.Format.NUMBER_LSB_FIRST);
        builder.output("out", in.slice(1, 6).and(in.get(0)), Port.Format.NUMBER_LSB_FIRST);
        CompiledCircuit circuit = builder.build().compiled();
        Buffer labels = coins.buffer(16 * circuit.slots());
        labels.item(Segment.FALSE_SLOT, 16).wipe();
        Buffer inputs = Buffer.copyOf(
                labels.slice(16 * circuit.firstInputSlot(), 16 * 7).toArray());
        BigInteger delta = block(labels, Segment.TRUE_SLOT);
        Buffer hashKey = coins.buffer(16);
        Buffer tables = Buffer.allocate(6 * GateKernel.TABLE_BYTES);
        circuit.forEachSegment(
                segment -> kernel.gates().run(GateKernel.Mode.GARBLE, segment, labels, hashKey, 1000, tables, 0));

        for (int gate = 0; gate < 6; gate++) {
            BigInteger key = block(hashKey, 0).xor(BigInteger.valueOf(1000 + gate / 4));
            BigInteger a = block(inputs, 0);
            BigInteger b = block(inputs, 1 + gate);
            int tweak = 2 * (gate % 4);
            BigInteger generator = hash(key, a, tweak).xor(hash(key, a.xor(delta), tweak));
            BigInteger evaluator = hash(key, b, tweak + 1).xor(hash(key, b.xor(delta), tweak + 1));
            assertThat(block(tables, 2 * gate)).isEqualTo(b.testBit(0) ? generator.xor(delta) : generator);
            assertThat(block(tables, 2 * gate + 1)).isEqualTo(evaluator.xor(a));
        }
    }

    /** Of six copies, four go in lanes and two alone. The odd ones are checked, and the even ones evaluated. */
    @ForEachKernel
    void anAuditEvaluatesAnyTablesAndFindsEveryFalseOne(Kernel kernel) {
        Toolkit toolkit = new Toolkit(kernel, new BufferPool(), coins);
        GarblingScheme scheme = new HalfGates(toolkit);
        CompiledCircuit circuit = RandomCircuit.of(3, 9, 20, 120, 30).circuit().compiled();
        int bytes = (int) circuit.ands() * GateKernel.TABLE_BYTES;
        Arena arena = toolkit.arena();
        List<GarblingKeys> keys = Stream.generate(() -> scheme.keys(
                        toolkit.prg(Domain.of("test"), coins.buffer(16), arena), circuit.inputBits(), arena))
                .limit(6)
                .toList();
        Buffer honest = arena.take(6, bytes);
        List<WireLabels> zeros = scheme.garble(
                circuit, keys, (copy, at, chunk) -> honest.part(copy, 6).copyFrom(chunk), arena);
        List<GarbledInput> inputs = keys.stream()
                .map(own -> new GarbledInput(
                        own.hashKey(), scheme.encode(own.inputs(), coins.bits(circuit.inputBits()), arena)))
                .toList();
        List<GarblingKeys> mixed = IntStream.range(0, 6)
                .mapToObj(copy -> copy % 2 == 1
                        ? keys.get(copy)
                        : new GarblingKeys(
                                keys.get(copy).hashKey(),
                                new WireLabels(inputs.get(copy).labels(), arena.blocks(1))))
                .toList();
        for (int spoilt = -7; spoilt < honest.size(); spoilt += 7) {
            Buffer tables = arena.copyOf(honest);
            if (spoilt >= 0) {
                tables.putByte(spoilt, tables.getByte(spoilt) ^ 0x10);
            }
            Audit audit = scheme.startAuditing(circuit, mixed, arena);
            Chunk.forEach(circuit, chunk -> audit.advance(chunk, tables));
            List<Buffer> evaluated =
                    scheme.evaluate(circuit, inputs, (copy, at, chunk) -> chunk.copyFrom(tables.part(copy, 6)), arena);
            for (int copy = 0; copy < 6; copy += 2) {
                assertThat(audit.outputs(copy, arena).toArray())
                        .isEqualTo(evaluated.get(copy).toArray());
                boolean intact = Math.floorDiv(spoilt, bytes) != copy + 1;
                assertThat(audit.differences(copy + 1) == 0).isEqualTo(intact);
                assertThat(!intact
                                || audit.outputs(copy + 1, arena)
                                        .contentEquals(zeros.get(copy + 1).zeros()))
                        .isTrue();
            }
        }
    }

    @ForEachKernel
    void anAuditRemembersAFalseTableThroughCallsAndChunks(Kernel kernel) {
        Toolkit toolkit = new Toolkit(kernel, new BufferPool(), coins);
        GarblingScheme scheme = new HalfGates(toolkit);
        CompiledCircuit circuit = Circuits.aes128CbcMac(1).compiled();
        Arena arena = toolkit.arena();
        Prg prg = toolkit.prg(Domain.of("test"), coins.buffer(16), arena);
        List<GarblingKeys> keys = Collections.nCopies(6, scheme.keys(prg, circuit.inputBits(), arena));
        Pass garbling = scheme.startGarbling(circuit, keys, arena);
        Audit audit = scheme.startAuditing(circuit, keys, arena);
        Chunk.forEach(circuit, chunk -> {
            Buffer tables = arena.take(6, chunk.bytes());
            garbling.advance(chunk, tables);
            for (int copy = 0; copy < 6 && chunk.offset() == 0; copy += 2) {
                tables.putByte(copy * chunk.bytes() + 9, ~tables.getByte(copy * chunk.bytes() + 9));
            }
            audit.advance(chunk, tables);
        });
        assertThat(IntStream.range(0, 6).mapToObj(copy -> audit.differences(copy) == 0))
                .containsExactly(false, true, false, true, false, true);
    }

    @ForEachKernel
    void garblingIsTheSameOnEveryKernelAndInEveryLane(Kernel kernel) {
        Kernel reference = PortableKernel.create();
        for (int seed = 0; seed < 25; seed++) {
            Circuit circuit = seed == 0
                    ? Fixtures.AES
                    : RandomCircuit.of(seed, 9, 20, seed * seed * 20, 300).circuit();
            List<Bits> alone = IntStream.range(0, 6)
                    .mapToObj(copy ->
                            garbleAndEvaluate(reference, circuit, copy, 1).get(0))
                    .toList();
            assertThat(garbleAndEvaluate(kernel, circuit, 0, 6)).isEqualTo(alone);
        }
    }

    @ForEachKernel
    void sizesThatDoNotFitAreRefused(Kernel kernel) {
        Buffer block = Buffer.allocate(16);
        Buffer odd = Buffer.allocate(17);
        Buffer empty = Buffer.allocate(0);
        Buffer large = Buffer.allocate(1 << 18);
        List<Segment> segments = new ArrayList<>();
        Fixtures.AES.compiled().forEachSegment(segments::add);
        Segment segment = segments.get(0);
        List<Runnable> calls = List.of(
                () -> kernel.gates().run(GateKernel.Mode.GARBLE, segment, Buffer.allocate(160), block, 0, large, 0),
                () -> kernel.gates().run(GateKernel.Mode.GARBLE, segment, large, block, 0, Buffer.allocate(3200), 0),
                () -> kernel.gates().run(GateKernel.Mode.GARBLE, segment, large, block, 0, Buffer.allocate(1 << 16), 1),
                () -> kernel.gates().run(GateKernel.Mode.EVALUATE, segment, large, block, 0, large, -32),
                () -> kernel.gates().run(GateKernel.Mode.EVALUATE, segment, large, Buffer.allocate(32), 0, large, 0),
                () -> kernel.gates().run(GateKernel.Mode.EVALUATE, segment, empty, empty, 0, empty, 0),
                () -> kernel.ciphers().aesCtr(odd, 0, 0, block),
                () -> kernel.ciphers().aesCtr(empty, 0, 0, block),
                () -> kernel.ciphers().sha256(new byte[63], 0, 0, block, Buffer.allocate(32)),
                () -> kernel.ciphers().sha256(new byte[64], 0, 0, odd, Buffer.allocate(64)),
                () -> kernel.ciphers().hashRows(block, block, 0, empty, block),
                () -> kernel.ciphers().hashRows(empty, block, 0, block, block),
                () -> kernel.linear().transpose(large, 64, large),
                () -> kernel.linear().transpose(large, -128, large),
                () -> kernel.linear().transpose(large, 128, block),
                () -> kernel.linear().gf128Sums(block, large, block),
                () -> kernel.linear().xor(block, odd),
                () -> kernel.linear().xorWhere(large, block, block, large.size() / 16),
                () -> kernel.linear().xorWhere(block, empty, block, 1));
        for (int i = 0; i < calls.size(); i++) {
            assertThatThrownBy(calls.get(i)::run).as("call " + i).isInstanceOf(IllegalArgumentException.class);
        }
    }

    /** For each copy: its tables, its output labels, and what evaluating its zero-labels gives. */
    private static List<Bits> garbleAndEvaluate(Kernel kernel, Circuit circuit, int firstSeed, int copies) {
        Toolkit toolkit = new Toolkit(kernel, new BufferPool(), new Coins(0));
        GarblingScheme scheme = new HalfGates(toolkit);
        CompiledCircuit compiled = circuit.compiled();
        int tableBytes = (int) compiled.ands() * GateKernel.TABLE_BYTES;
        try (Arena arena = toolkit.arena()) {
            List<GarblingKeys> keys = IntStream.range(firstSeed, firstSeed + copies)
                    .mapToObj(seed -> toolkit.prg(Domain.of("test"), new Coins(seed).buffer(16), arena))
                    .map(prg -> scheme.keys(prg, compiled.inputBits(), arena))
                    .toList();
            Buffer tables = arena.take(copies, tableBytes);
            TableStream store = (i, at, chunk) ->
                    tables.slice(i * tableBytes + (int) at, chunk.size()).copyFrom(chunk);
            TableStream load = (i, at, chunk) -> chunk.copyFrom(tables.slice(i * tableBytes + (int) at, chunk.size()));
            List<WireLabels> outputs = scheme.garble(compiled, keys, store, arena);
            List<GarbledInput> inputs = keys.stream()
                    .map(key -> new GarbledInput(key.hashKey(), key.inputs().zeros()))
                    .toList();
            List<Buffer> evaluated = scheme.evaluate(compiled, inputs, load, arena);
            return IntStream.range(0, copies)
                    .mapToObj(i ->
                            Stream.of(tables.item(i, tableBytes), outputs.get(i).zeros(), evaluated.get(i)))
                    .map(parts -> Bits.concat(
                            parts.map(part -> Bits.read(part, 8 * part.size())).toList()))
                    .toList();
        }
    }

    private static BigInteger hash(BigInteger key, BigInteger label, int tweak) {
        BigInteger x = label.xor(BigInteger.valueOf(tweak));
        BigInteger high = x.shiftRight(64);
        BigInteger sigma =
                high.xor(x.subtract(high.shiftLeft(64))).shiftLeft(64).add(high);
        return aes(key, sigma).xor(sigma);
    }

    private static BigInteger aes(BigInteger key, BigInteger input) {
        return block(Buffer.copyOf(Fixtures.jdkAes(bytes(key), bytes(input))), 0);
    }

    private static BigInteger block(Buffer blocks, int index) {
        BigInteger value = BigInteger.ZERO;
        for (int i = 15; i >= 0; i--) {
            value = value.shiftLeft(8).or(BigInteger.valueOf(blocks.getByte(16 * index + i) & 0xff));
        }
        return value;
    }

    private static byte[] bytes(BigInteger block) {
        byte[] bytes = new byte[16];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = block.shiftRight(8 * i).byteValue();
        }
        return bytes;
    }

    @ForEachKernel
    void aesCtrFromASourceLeavesItAndIgnoresTheTarget(Kernel kernel) {
        for (int length : new int[] {0, 15, 16, 513, 5000}) {
            Buffer key = coins.buffer(16);
            byte[] plain = coins.bytes(length);
            Buffer inPlace = Buffer.copyOf(plain);
            kernel.ciphers().aesCtr(key, 3, 9, inPlace);
            Buffer source = Buffer.copyOf(plain);
            Buffer target = coins.buffer(length);
            kernel.ciphers().aesCtr(key, 3, 9, source, target);
            assertThat(target.toArray()).isEqualTo(inPlace.toArray());
            assertThat(source.toArray()).isEqualTo(plain);
        }
    }

    @ForEachKernel
    void selectTakesEachItemFromTheHalfThatItsBitNames(Kernel kernel) {
        for (int itemBytes : new int[] {16, 32, 80}) {
            for (int items : new int[] {1, 7, 8, 67}) {
                Buffer pair = coins.buffer(2 * items * itemBytes);
                Bits bits = coins.bits(items);
                Buffer target = coins.buffer(items * itemBytes);
                kernel.linear().select(pair, bits.writeTo(Buffer.allocate(Bits.bytesFor(items))), items, target);
                for (int i = 0; i < items; i++) {
                    assertThat(target.item(i, itemBytes).toArray())
                            .isEqualTo(
                                    pair.part(bits.get(i), 2).item(i, itemBytes).toArray());
                }
            }
        }
    }

    @ForEachKernel
    void copyBlocksMovesOnlyTheBlocksAtItsSteps(Kernel kernel) {
        Buffer source = coins.buffer(16 * (3 * 10 + 1));
        Buffer target = coins.buffer(16 * (2 * 10 + 1));
        Buffer expected = Buffer.copyOf(target.toArray());
        for (int i = 0; i <= 10; i++) {
            expected.item(2 * i, 16).copyFrom(source.item(3 * i, 16));
        }
        kernel.linear().copyBlocks(source, 3, target, 2, 11);
        assertThat(target.toArray()).isEqualTo(expected.toArray());
        assertThatThrownBy(() -> kernel.linear().copyBlocks(source, 3, target, 2, 12))
                .isInstanceOfAny(IllegalArgumentException.class, IndexOutOfBoundsException.class);
    }

    @ForEachKernel
    void equalityMaskSeesEveryByte(Kernel kernel) {
        for (int length : new int[] {0, 1, 8, 15, 16, 33, 64, 65, 200}) {
            Buffer first = coins.buffer(length);
            assertThat(kernel.linear().equalityMask(first, Buffer.copyOf(first.toArray())))
                    .isEqualTo(-1);
            for (int at = 0; at < length; at++) {
                byte[] other = first.toArray();
                other[at] ^= (byte) (1 << (at % 8));
                assertThat(kernel.linear().equalityMask(first, Buffer.copyOf(other)))
                        .isZero();
            }
        }
        assertThat(kernel.linear().equalityMask(Buffer.allocate(16), Buffer.allocate(17)))
                .isZero();
    }

    @ForEachKernel
    void aCircuitRunsInTheClearAsItsGatesSay(Kernel kernel) {
        Toolkit toolkit = new Toolkit(kernel, new BufferPool(), coins);
        for (int seed = 0; seed < 20; seed++) {
            RandomCircuit random = RandomCircuit.of(seed, 9, 30, 50 + 400 * seed, 40);
            Bits input = coins.bits(39);
            assertThat(toolkit.evaluate(random.circuit().compiled(), input))
                    .isEqualTo(random.reference().apply(input));
        }
    }
}
