package io.garblekit.protocol.threeparty;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Which of a garbler's wires are opened ahead of time. That is public; the wires of its share never are. */
record FixedWires(Bits mask) {
    int count() {
        return IntStream.range(0, mask.length()).map(mask::get).sum();
    }

    Buffer early(Buffer openings, Arena arena) {
        Buffer early = arena.take(count(), Layout.OPENING_BYTES);
        Cursor fields = early.cursor();
        forEachRun(openings, run -> fields.next(run.size()).copyFrom(run), run -> {});
        return early;
    }

    Buffer late(Buffer openings, Arena arena) {
        Buffer late = arena.take(openings.size() - count() * Layout.OPENING_BYTES);
        Cursor fields = late.cursor();
        forEachRun(openings, run -> {}, run -> fields.next(run.size()).copyFrom(run));
        return late;
    }

    void merge(Buffer early, Buffer late, Buffer openings) {
        Cursor earlier = early.cursor();
        Cursor later = late.cursor();
        forEachRun(
                openings, run -> run.copyFrom(earlier.next(run.size())), run -> run.copyFrom(later.next(run.size())));
    }

    private void forEachRun(Buffer openings, Consumer<Buffer> fixed, Consumer<Buffer> free) {
        Cursor runs = openings.cursor();
        for (int start = 0, end = 0; start < mask.length(); start = end) {
            while (end < mask.length() && mask.get(end) == mask.get(start)) {
                end++;
            }
            (mask.get(start) == 1 ? fixed : free).accept(runs.next((end - start) * Layout.OPENING_BYTES));
        }
        free.accept(runs.rest());
    }
}
