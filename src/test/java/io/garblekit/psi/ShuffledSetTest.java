package io.garblekit.psi;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.testing.Coins;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShuffledSetTest {
    private static final int ITEMS = 3;

    @Test
    void everyOrderIsAsLikelyAndCanBeUndone() {
        PsiRun run = new PsiRun(new Coins(1).toolkit(), Domain.of("test"), new PsiSizes(ITEMS, 64));
        Buffer set = Buffer.allocate(ITEMS * Buffer.BLOCK);
        IntStream.range(0, ITEMS).forEach(item -> set.putByte(item * Buffer.BLOCK, 1 << item));
        Map<Bits, Long> orders = Stream.generate(() -> new ShuffledSet(run, set))
                .limit(3000)
                .map(shuffled -> {
                    // Only item 1 has bit 1, so that row of the OTs marks its place.
                    assertThat(shuffled.unshuffle(shuffled.bits().slice(ITEMS, ITEMS)))
                            .isEqualTo(Bits.of(ITEMS, item -> item == 1 ? 1 : 0));
                    return shuffled.bits();
                })
                .collect(groupingBy(bits -> bits, counting()));
        assertThat(List.copyOf(orders.values())).hasSize(6).allMatch(count -> count > 420 && count < 580);
    }
}
