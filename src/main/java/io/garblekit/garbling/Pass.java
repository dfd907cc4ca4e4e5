package io.garblekit.garbling;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;

/** Some copies on their way through a circuit, for a caller that moves them a chunk at a time. */
public interface Pass {
    /** Runs the next {@linkplain Chunk#forEach chunk}. Garbling writes its tables, one copy after another, and evaluating reads them. */
    void advance(Chunk chunk, Buffer tables);

    /** Returns, after the last chunk, the labels of 0 when garbling, and the active labels when evaluating. It is thread-safe. */
    Buffer outputs(int copy, Arena arena);
}
