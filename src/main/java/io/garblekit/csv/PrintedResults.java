package io.garblekit.csv;

import io.garblekit.security.InvalidInputException;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Results on standard output. Those that must be sorted appear at the end. */
public final class PrintedResults implements Results {
    private final List<String> header;
    private final PrintWriter out;
    private @Nullable OwnOrder waiting;

    public PrintedResults(List<String> header, PrintWriter out) {
        this.header = header;
        this.out = out;
    }

    @Override
    public void sortBy(LongSupplier places) {
        waiting = new OwnOrder(places);
    }

    @Override
    public void startAfter(long rows) {
        print(Cells.toCsv(List.of(header)));
    }

    @Override
    public void write(List<List<String>> rows) {
        if (waiting == null) {
            print(Cells.toCsv(rows));
        } else {
            rows.forEach(waiting::add);
        }
    }

    @Override
    public void complete() {}

    /** Prints the waiting rows after a failure too, so that the finished ones are not lost. */
    @Override
    public void close() {
        if (waiting != null) {
            try (OwnOrder rows = waiting) {
                rows.forEachText(this::print);
            }
        }
    }

    private void print(String text) {
        out.print(text);
        if (out.checkError()) {
            throw new InvalidInputException("cannot write to standard output");
        }
    }
}
