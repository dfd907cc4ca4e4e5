package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The columns that have a name and are no inputs, which a peer's file may have too. Those of one name count as one. */
final class NamedColumns {
    /** Most columns that repeat a value do so within so many rows, which spares sorting them. */
    private static final int SAMPLE_ROWS = 4096;

    private static final int SAMPLE_CHARACTERS = 256;

    private record Named(String heading, List<Integer> indexes, Fingerprint values) {
        String valueIn(List<String> cells) {
            if (indexes.size() == 1) {
                return Cells.comparable(Header.cell(cells, indexes.get(0)));
            }
            return Cells.toCsv(List.of(indexes.stream()
                    .map(index -> Cells.comparable(Header.cell(cells, index)))
                    .toList()));
        }
    }

    private final Map<String, Named> byKey = new LinkedHashMap<>();

    NamedColumns(Columns columns) {
        for (int index : columns.others()) {
            String heading = columns.header().names().get(index);
            if (!Header.keyOf(heading).isEmpty()) {
                byKey.computeIfAbsent(
                                Header.keyOf(heading), key -> new Named(heading, new ArrayList<>(), new Fingerprint()))
                        .indexes()
                        .add(index);
            }
        }
    }

    void see(List<String> cells) {
        byKey.values().forEach(column -> column.values().add(column.valueIn(cells)));
    }

    /** {@code passes} opens the file below its header. */
    List<RowOrder.Column> forOrderTest(Supplier<Records> passes) {
        List<RowOrder.Column> columns = new ArrayList<>();
        byKey.forEach((key, column) -> columns.add(new RowOrder.Column(
                key,
                Header.pairByValue(column.heading()),
                column.values().hex(),
                () -> isAllDistinct(column, passes))));
        return columns;
    }

    private static boolean isAllDistinct(Named column, Supplier<Records> passes) {
        Set<String> sample = new HashSet<>();
        byte[] nothing = new byte[0];
        try (Records records = passes.get();
                Sorter sorter = new Sorter()) {
            for (List<String> cells = records.next(); !cells.isEmpty(); cells = records.next()) {
                String value = column.valueIn(cells);
                if (sample.size() < SAMPLE_ROWS && value.length() <= SAMPLE_CHARACTERS && !sample.add(value)) {
                    return false;
                }
                sorter.add(value.getBytes(UTF_8), nothing);
            }
            return sorter.firstRepeat(entry -> {}).isEmpty();
        }
    }
}
