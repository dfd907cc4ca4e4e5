package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs in memory, and again with parts on the disk. */
class SorterTest {
    private static final int COUNT = 1000;

    @ParameterizedTest
    @ValueSource(ints = {1 << 20, 3000})
    void twoReadersGetAllEntriesInOrder(int memory) {
        try (Sorter sorter = filled(memory)) {
            Iterator<Sorter.Entry> first = sorter.sorted();
            Iterator<Sorter.Entry> second = sorter.sorted();
            List<String> values = new ArrayList<>();
            first.forEachRemaining(entry -> {
                assertThat(second.next().value()).isEqualTo(entry.value());
                values.add(new String(entry.value(), UTF_8));
            });
            assertThat(values)
                    .isEqualTo(IntStream.range(0, COUNT)
                            .mapToObj(number -> "row " + number)
                            .toList());
            assertThat(sorter.firstRepeat(entry -> {})).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1 << 20, 3000})
    void aRepeatIsFoundWithTheEarlierEntryFirst(int memory) {
        try (Sorter sorter = filled(memory)) {
            sorter.add(keyOf(7), "again".getBytes(UTF_8));
            assertThat(sorter.firstRepeat(entry -> {}))
                    .extracting(entry -> new String(entry.value(), UTF_8))
                    .containsExactly("row 7", "again");
        }
    }

    private static Sorter filled(int memory) {
        Sorter sorter = new Sorter(memory);
        IntStream.range(0, COUNT)
                .map(place -> place * 7 % COUNT)
                .forEach(number -> sorter.add(keyOf(number), ("row " + number).getBytes(UTF_8)));
        return sorter;
    }

    private static byte[] keyOf(int number) {
        return new byte[] {(byte) (number >> 8), (byte) number};
    }
}
