package io.garblekit.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.testing.Coins;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryTest {
    @Test
    void unwipedMemoryIsReusedButNeverLentAsZeroed() {
        BufferPool pool = new BufferPool();
        int size = 1 << 17;
        try (Arena arena = pool.arena()) {
            arena.takePublic(size).putByte(5, 1);
        }
        try (Arena arena = pool.arena()) {
            assertThat(arena.take(size).toArray()).containsOnly(0);
            assertThat(arena.takePublic(size).getByte(5)).isEqualTo((byte) 1);
        }
    }

    private final Coins coins = new Coins(1);

    @Test
    void anArenaWipesWhatItLentAndLendsOnlyZeros() {
        BufferPool pool = new BufferPool();
        for (int round = 0; round < 3; round++) {
            List<Buffer> lent = new ArrayList<>();
            try (Arena arena = pool.arena()) {
                for (int size : new int[] {0, 1, 100, 65_000, 70_000, 17, 300_001, 5}) {
                    Buffer buffer = arena.take(size);
                    assertThat(buffer.toArray()).isEqualTo(new byte[size]);
                    lent.add(buffer.randomize(coins));
                }
            }
            lent.forEach(buffer -> assertThat(buffer.toArray()).isEqualTo(new byte[buffer.size()]));
        }
    }

    @Test
    void aSliceCannotReachItsNeighbours() {
        Buffer slice = Buffer.allocate(64).slice(16, 16);
        List<Runnable> escapes = List.of(
                () -> slice.getLong(9),
                () -> slice.putByte(-1, 0),
                () -> slice.slice(8, 9),
                () -> slice.slice(Integer.MAX_VALUE, Integer.MAX_VALUE),
                () -> slice.put(0, new byte[17]),
                () -> Buffer.allocate(32).put(0, slice, 0, 32));
        escapes.forEach(escape -> assertThatThrownBy(escape::run).isInstanceOf(IndexOutOfBoundsException.class));
    }

    @Test
    void comparisonSeesEveryByte() {
        Buffer original = coins.buffer(21);
        assertThat(Buffer.copyOf(original.toArray()).contentEquals(original)).isTrue();
        for (int i = 0; i < original.size(); i++) {
            Buffer changed = Buffer.copyOf(original.toArray());
            changed.putByte(i, changed.getByte(i) ^ 0x80);
            assertThat(changed.contentEquals(original)).isFalse();
        }
    }

    @Test
    void bitsJoinAndSplitAtAnyOffset() {
        for (int length = 0; length < 20; length++) {
            Bits head = coins.bits(length);
            Bits tail = coins.bits(27);
            Bits joined = head.append(tail);
            assertThat(joined.slice(0, length)).isEqualTo(head);
            assertThat(joined.slice(length, 27)).isEqualTo(tail);
        }
    }

    @Test
    void secretsDoNotPrint() {
        assertThat(coins.buffer(16)).hasToString("Buffer[16 bytes]");
        assertThat(coins.bits(9)).hasToString("Bits[9]");
    }
}
