package io.garblekit.bench;

import java.util.Arrays;
import java.util.function.Supplier;

/** The times of single calls. Threads may record at different indexes. */
final class Latencies {
    private final long[] nanos;

    Latencies(int count) {
        this.nanos = new long[count];
    }

    <T> T time(int index, Supplier<T> call) {
        long start = System.nanoTime();
        T result = call.get();
        nanos[index] = System.nanoTime() - start;
        return result;
    }

    double millisAt(int percentile) {
        long[] sorted = nanos.clone();
        Arrays.sort(sorted);
        return sorted[(int) ((sorted.length - 1L) * percentile / 100)] / 1e6;
    }

    double meanMillis() {
        return Arrays.stream(nanos).average().orElseThrow() / 1e6;
    }
}
