package io.garblekit.channel;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Buffer;

/** The reliable byte pipe under a {@link Connection}. No method may block, except the last. */
@Internal
public interface Transport {
    /** Queues a whole frame, and runs {@code done} when its memory is no longer needed, whether it left or not. */
    void write(Buffer frame, Runnable done);

    void close();

    /** After {@link #close}: waits briefly for the threads that it alone has. */
    default void awaitEnd() {}
}
