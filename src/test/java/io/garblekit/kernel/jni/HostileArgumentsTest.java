package io.garblekit.kernel.jni;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.BufferPool;
import io.garblekit.memory.Cursor;
import io.garblekit.testing.Fixtures;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Calls the native entries directly with arguments that no Java wrapper would pass. A crash ends the whole run. */
class HostileArgumentsTest {
    private static final int GUARD = 256;
    private static final int[] SIZES = {0, 1, 15, 16, 17, 32, 48, 64, 128, 256, 2048, 4096};
    private static final int[] NUMBERS = {Integer.MIN_VALUE, -128, -1, 0, 1, 2, 4, 16, 128, 256, Integer.MAX_VALUE};

    private final Random random = new Random(1);
    private final BufferPool pool = new BufferPool();
    private final List<Buffer> guards = new ArrayList<>();

    @BeforeAll
    static void load() {
        Fixtures.assumeNative();
    }

    @Test
    void noArgumentCrashesOrWritesOutsideItsBuffer() {
        int accepted = 0;
        for (int trial = 0; trial < 200_000; trial++) {
            try (Arena arena = pool.arena()) {
                accepted += call(trial % 21, arena) ? 1 : 0;
                assertThat(guards).allMatch(guard -> guard.contentEquals(arena.take(GUARD)));
                guards.clear();
            }
        }
        assertThat(accepted).isBetween(1_000, 100_000);
    }

    @Test
    void randomCodeIsRunOrRefusedWithinTheLabels() {
        int accepted = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            try (Arena arena = pool.arena()) {
                int copies = random.nextBoolean() ? 1 : GateKernel.LANES;
                int xors = random.nextInt(4);
                int ands = random.nextInt(7);
                Buffer code = arena.take(2 + 3 * xors + (ands + 3) / 4 * 16, Integer.BYTES);
                for (int at = 0; at < code.size(); at += Integer.BYTES) {
                    code.putInt(at, random.nextInt(16 * 7 + 4));
                }
                code.putInt(0, random.nextInt(20) == 0 ? number() : xors);
                code.putInt(Integer.BYTES, random.nextInt(20) == 0 ? number() : ands);
                Buffer labels = guarded(copies * 16 * 8, arena);
                Buffer keys = guarded(copies * 16, arena);
                Buffer tables = guarded(copies * 32 * random.nextInt(8), arena);
                accepted += Natives.runSegment(features(), random.nextInt(4), code.nio(), labels, keys, 0, tables, 0)
                        ? 1
                        : 0;
                Natives.runPlain(features(), code.nio(), labels);
                int gates = random.nextInt(8);
                Supplier<Buffer> plane = () -> guarded(16 * copies * gates, arena);
                Natives.trace(features(), code.nio(), copies, labels, plane.get(), plane.get(), plane.get());
                Natives.runMasked(
                        features(),
                        code.nio(),
                        copies,
                        labels,
                        plane.get(),
                        plane.get(),
                        plane.get(),
                        plane.get(),
                        guarded(16, arena),
                        0,
                        guarded(16 * random.nextInt(2), arena));
                Natives.solder(
                        features(),
                        code.nio(),
                        copies,
                        labels,
                        guarded(48 * copies * gates, arena),
                        guarded(32 * copies * gates, arena));
                Natives.evaluateBuckets(
                        features(),
                        code.nio(),
                        2,
                        guarded(16 * 8, arena),
                        guarded(256 * gates, arena),
                        guarded(32 * gates, arena),
                        guarded(16, arena));
                assertThat(guards).allMatch(guard -> guard.contentEquals(arena.take(GUARD)));
                guards.clear();
            }
        }
        assertThat(accepted).isBetween(1_000, 19_000);
    }

    @Test
    void codeOnTheHeapOrInsideTheLabelsIsRefused() {
        Buffer labels = Buffer.allocate(256);
        Buffer key = Buffer.allocate(16);
        Predicate<ByteBuffer> runs = code -> Natives.runSegment(1, 0, code, labels, key, 0, Buffer.allocate(0), 0);
        assertThat(runs)
                .accepts(ByteBuffer.allocateDirect(8))
                .rejects(ByteBuffer.allocate(8), labels.slice(64, 8).nio());
        assertThat(runs.test(null)).isFalse();
    }

    @Test
    void featuresThatTheProcessorLacksAreRefused() {
        assertThat(Natives.xor(1 | (1 << 20), Buffer.allocate(1), Buffer.allocate(1)))
                .isFalse();
        assertThat(Natives.xor(0, Buffer.allocate(1), Buffer.allocate(1))).isFalse();
    }

    private boolean call(int entry, Arena arena) {
        Supplier<Buffer> any =
                () -> random.nextInt(30) == 0 ? null : guarded(SIZES[random.nextInt(SIZES.length)], arena);
        byte[] prefix = random.nextInt(10) == 0 ? null : new byte[63 + random.nextInt(3)];
        long wide = random.nextLong();
        return switch (entry) {
            case 0 ->
                Natives.runSegment(
                        features(),
                        (int) (wide % 4),
                        guarded(64, arena).nio(),
                        any.get(),
                        any.get(),
                        wide,
                        any.get(),
                        number());
            case 1 -> Natives.aesCtr(features(), any.get(), wide, wide, any.get(), any.get());
            case 2 -> Natives.sha256(features(), prefix, wide, wide, any.get(), any.get());
            case 3 -> Natives.hashRows(features(), any.get(), any.get(), wide, any.get(), any.get());
            case 4 -> Natives.transpose(features(), any.get(), number(), any.get());
            case 5 -> Natives.gf128Sums(features(), any.get(), any.get(), any.get());
            case 6 -> Natives.xor(features(), any.get(), any.get());
            case 7 -> Natives.xorGathered(features(), any.get(), any.get(), any.get());
            case 8 -> Natives.multiplyRows(features(), any.get(), any.get(), number(), any.get());
            case 9 -> Natives.hashUnderKeys(features(), any.get(), any.get());
            case 10 -> Natives.solder(features(), guarded(64, arena).nio(), number(), any.get(), any.get(), any.get());
            case 11 ->
                Natives.evaluateBuckets(
                        features(), guarded(64, arena).nio(), number(), any.get(), any.get(), any.get(), any.get());
            case 12 ->
                Natives.sumLeaves(
                        features(), guarded(256 * 32, arena), number(), wide, any.get(), any.get(), any.get());
            case 13 -> Natives.lowestBits(features(), any.get(), any.get());
            case 14 ->
                Natives.leakyAnd(
                        features(),
                        guarded(16, arena),
                        guarded(32, arena),
                        wide,
                        guarded(384, arena),
                        guarded(384, arena),
                        any.get(),
                        any.get());
            case 15 ->
                Natives.trace(
                        features(), guarded(64, arena).nio(), number(), any.get(), any.get(), any.get(), any.get());
            case 16 ->
                Natives.runMasked(
                        features(),
                        guarded(64, arena).nio(),
                        number(),
                        any.get(),
                        any.get(),
                        any.get(),
                        any.get(),
                        any.get(),
                        any.get(),
                        wide,
                        any.get());
            case 17 -> Natives.select(features(), any.get(), any.get(), number(), any.get());
            case 18 -> Natives.copyBlocks(features(), any.get(), number(), any.get(), number(), number());
            case 19 -> Natives.difference(features(), any.get(), any.get()) == 0;
            default -> Natives.xorWhere(features(), any.get(), any.get(), any.get(), number());
        };
    }

    /** Random bytes at an odd address, between two runs of zeros. */
    private Buffer guarded(int size, Arena arena) {
        Cursor parts =
                arena.take(2 * GUARD + 1 + size).slice(1, 2 * GUARD + size).cursor();
        guards.add(parts.next(GUARD));
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        Buffer buffer = parts.next(size).put(0, bytes);
        guards.add(parts.rest());
        return buffer;
    }

    private int features() {
        return (random.nextInt() & Natives.features()) | 1;
    }

    private int number() {
        return NUMBERS[random.nextInt(NUMBERS.length)];
    }
}
