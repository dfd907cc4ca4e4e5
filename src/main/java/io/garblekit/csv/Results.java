package io.garblekit.csv;

import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Where the rows of a run go. */
public interface Results extends AutoCloseable {
    /** Returns the journal, or nothing if a run into these results cannot be resumed. */
    default Optional<Journal> journal() {
        return Optional.empty();
    }

    /** Says that the rows will come in another order than they are wanted in. {@code places} gives a number for each, to sort by. */
    void sortBy(LongSupplier places);

    /** Until this is called no results are created or changed. */
    void startAfter(long rows);

    void write(List<List<String>> rows);

    /** No party will need to resume. */
    void complete();

    @Override
    void close();
}
