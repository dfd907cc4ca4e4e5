package io.garblekit.channel;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Buffer;

/** The reliable byte pipe under a {@link Connection}. No method may block, except the last. */
@Internal
public interface Transport {
    /** Queues a whole frame, and runs {@code done} when its memory is no longer needed, whether it left or not. */
    void write(Buffer frame, Runnable done);

    void close();

    /** Waits briefly, after {@link #close}, for the threads that belong to this transport alone. */
    default void awaitEnd() {}
}
