package io.garblekit.memory;

import io.garblekit.annotation.Internal;

/** Keeps off-heap memory for one connection, of which some may only be waiting for reuse. It is thread-safe. */
@Internal
public interface MemoryHolder {
    /** Returns the bytes that are in use or waiting for reuse. */
    long bytesHeld();

    long bytesInUse();

    /** Returns how many buffers it has handed out and not had back. */
    default long buffersLent() {
        return 0;
    }

    /** Leaves what waits for reuse to the garbage collector. */
    void dropUnused();
}
