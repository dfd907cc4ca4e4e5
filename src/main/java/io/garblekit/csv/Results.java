package io.garblekit.csv;

import io.garblekit.security.InvalidInputException;
import java.io.PrintWriter;
import java.util.List;

/** Where the rows of a run go. */
public interface Results extends AutoCloseable {
    /** The rows that an earlier run has finished. */
    default long finished() {
        return 0;
    }

    /** The rows that all parties had when that run began, so that none can need them again. */
    default long settled() {
        return 0;
    }

    /** Until this is called nothing is created or changed. */
    void startAfter(long rows);

    void write(List<List<String>> rows);

    /** No party will need to resume. */
    default void complete() {}

    @Override
    default void close() {}

    static Results printed(List<String> header, PrintWriter out) {
        return new Results() {
            @Override
            public void startAfter(long rows) {
                write(List.of(header));
            }

            @Override
            public void write(List<List<String>> rows) {
                out.print(Cells.toCsv(rows));
                if (out.checkError()) {
                    throw new InvalidInputException("cannot write to standard output");
                }
            }
        };
    }
}
