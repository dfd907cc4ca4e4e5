package io.garblekit.garbling;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;

/** Some copies on their way through a circuit, for a caller that moves them a chunk at a time. */
public interface Pass {
    /**
     * Runs the next of the circuit's {@linkplain Chunk#forEach chunks}.
     *
     * @param tables the chunk's bytes for each copy in turn: written when garbling, and read when evaluating
     */
    void advance(Chunk chunk, Buffer tables);

    /** After the last chunk: the labels of 0 when garbling, and the active labels when evaluating. Thread-safe. */
    Buffer outputs(int copy, Arena arena);
}
