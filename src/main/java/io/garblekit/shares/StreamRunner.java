package io.garblekit.shares;

import io.garblekit.annotation.Internal;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs numbered pieces of work, on one thread or on several, and returns when all have ended. */
@Internal
@FunctionalInterface
public interface StreamRunner {
    StreamRunner CALLERS_OWN = (count, work) -> IntStream.range(0, count).forEach(work);

    void run(int count, IntConsumer work);
}
