package io.garblekit.cutandchoose;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.garblekit.memory.Bits;
import io.garblekit.primitive.Domain;
import io.garblekit.testing.Coins;
import io.garblekit.testing.Fixtures;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MajorityCutTest {
    @ParameterizedTest
    @CsvSource({
        "130, 52, -41.51",
        "125, 50, -39.90",
        "123, 45, -40.15",
        "250, 100, -80.14",
        "245, 98, -78.53",
        "247, 93, -80.06",
        "256, 102, -82.07",
        "256, 103, -83.07"
    })
    void theBoundIsTheExactOne(int circuits, int evaluated, double log2) {
        assertThat(new MajorityCut(circuits, evaluated).log2Chance(0)).isCloseTo(log2, within(0.006));
    }

    @Test
    void theCountsAreTheRecomputedOnes() throws IOException {
        List<String[]> rows = Fixtures.sharedRows("parameters.tsv").stream()
                .filter(row -> row[0].equals("SS13") && row[1].equals("Step 8"))
                .toList();
        assertThat(rows).hasSize(4).allSatisfy(row -> {
            int bits = Integer.parseInt(row[2].substring(3, 5));
            MajorityCut cut = row[2].contains("any split")
                    ? MajorityCut.fewest(bits, 0)
                    : Stream.iterate(1, fifth -> fifth + 1)
                            .map(fifth -> new MajorityCut(5 * fifth, 2 * fifth))
                            .filter(each -> each.log2Chance(0) <= -bits)
                            .findFirst()
                            .orElseThrow();
            assertThat(cut.circuits()).isEqualTo(Integer.parseInt(row[5]));
            assertThat(row[8]).startsWith(cut.evaluated() + " evaluated");
        });
    }

    @Test
    void theSearchMissesNoSmallerCount() {
        for (int bits = 40; bits <= 80; bits++) {
            assertThat(MajorityCut.of(MajorityCut.fewest(bits, 0).circuits() - 1)
                            .log2Chance(0))
                    .isGreaterThan(-bits);
        }
    }

    @Test
    void aDrawHasTheRightSizeAndFavoursNoCircuit() {
        Coins coins = new Coins(1);
        int[] counts = new int[123];
        for (int draw = 0; draw < 2000; draw++) {
            Bits members = new MajorityCut(123, 45).draw(Domain.of("test"), coins.buffer(Cut.SEED_BYTES));
            Arrays.setAll(counts, circuit -> counts[circuit] + members.get(circuit));
            assertThat(Arrays.stream(counts).sum()).isEqualTo(45 * (draw + 1));
        }
        assertThat(Arrays.stream(counts)).allMatch(count -> count > 640 && count < 830);
    }
}
