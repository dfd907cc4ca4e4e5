package io.garblekit.cutandchoose;

import static org.assertj.core.api.Assertions.assertThat;

import io.garblekit.primitive.Domain;
import io.garblekit.testing.Coins;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CutTest {
    private static final CutSizes SIZES = new CutSizes(2, 2, 5);

    @Test
    void everySeedGivesAPartitionAndAllPartitionsAreEquallyLikely() {
        Coins coins = new Coins(1);
        Map<List<Integer>, Integer> counts = new HashMap<>();
        for (int trial = 0; trial < 24_000; trial++) {
            Cut cut = Cut.draw(SIZES, Domain.of("test"), coins.buffer(Cut.SEED_BYTES));
            List<Integer> order = Stream.of(cut.bucket(0), cut.bucket(1), cut.checked())
                    .flatMapToInt(Arrays::stream)
                    .boxed()
                    .toList();
            counts.merge(order, 1, Integer::sum);
        }
        assertThat(counts.keySet())
                .hasSize(120)
                .allSatisfy(order -> assertThat(order).containsExactlyInAnyOrder(0, 1, 2, 3, 4));
        // 200 each, with a standard deviation of 14.
        assertThat(counts.values()).allSatisfy(count -> assertThat(count).isBetween(140, 260));
    }
}
