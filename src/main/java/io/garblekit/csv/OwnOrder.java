package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongSupplier;

/** Puts results that were computed in the order of their ids into the order of the party's own file. */
final class OwnOrder implements AutoCloseable {
    private static final int CHARACTERS_AT_A_TIME = 1 << 16;

    interface Target<X extends Exception> {
        void write(String text) throws X;
    }

    private final LongSupplier places;
    private final Sorter sorter = new Sorter();

    /** {@code places} gives the row in the file of each result that is added. */
    OwnOrder(LongSupplier places) {
        this.places = places;
    }

    void add(List<String> cells) {
        sorter.add(
                ByteBuffer.allocate(Long.BYTES).putLong(places.getAsLong()).array(),
                Cells.toCsv(List.of(cells)).getBytes(UTF_8));
    }

    /** Hands over the CSV of all rows, in pieces. */
    <X extends Exception> void forEachText(Target<X> target) throws X {
        StringBuilder text = new StringBuilder();
        for (Iterator<Sorter.Entry> rows = sorter.sorted(); rows.hasNext(); ) {
            text.append(new String(rows.next().value(), UTF_8));
            if (text.length() >= CHARACTERS_AT_A_TIME || !rows.hasNext()) {
                target.write(text.toString());
                text.setLength(0);
            }
        }
    }

    @Override
    public void close() {
        sorter.close();
    }
}
