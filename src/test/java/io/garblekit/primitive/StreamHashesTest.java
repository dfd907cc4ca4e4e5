package io.garblekit.primitive;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.backend.Backend;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.testing.Coins;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamHashesTest {
    private static final Domain DOMAIN = Domain.of("test");

    private final Coins coins = new Coins(1);
    private final Toolkit toolkit = coins.toolkit();
    private final Arena arena = toolkit.arena();

    @ParameterizedTest
    @ValueSource(ints = {1, 2047, 2048, 2063})
    void everyByteOfEveryPieceChangesTheRunningHash(int length) {
        Buffer stream = coins.buffer(2 * length);
        Set<Bits> digests = new HashSet<>(Set.of(digestInTwo(stream, toolkit)));
        assertThat(digests).contains(digestInTwo(stream, Toolkit.create(Backend.PORTABLE)));
        for (int at = 0; at < stream.size(); at++) {
            stream.putByte(at, stream.getByte(at) ^ 1);
            assertThat(digests.add(digestInTwo(stream, toolkit))).isTrue();
        }
    }

    @Test
    void theMatrixHashIsLinearAndEveryBitCounts() {
        int bits = 1000;
        MatrixHash hash = new MatrixHash(toolkit, DOMAIN, coins.buffer(16), bits, arena);
        Function<Bits, Bits> of = input -> Bits.read(hash.apply(input, arena), 128);
        Bits a = coins.bits(bits);
        Bits b = coins.bits(bits);
        assertThat(of.apply(a.xor(b))).isEqualTo(of.apply(a).xor(of.apply(b)));
        assertThat(IntStream.rangeClosed(0, bits).mapToObj(one -> of.apply(Bits.of(bits, i -> i == one ? 1 : 0))))
                .doesNotHaveDuplicates();
    }

    private Bits digestInTwo(Buffer stream, Toolkit on) {
        return Bits.read(
                new RunningHash(on.hash(), DOMAIN, arena)
                        .add(stream.part(0, 2))
                        .add(stream.part(1, 2))
                        .digest(),
                256);
    }
}
