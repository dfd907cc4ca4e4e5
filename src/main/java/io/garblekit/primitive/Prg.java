package io.garblekit.primitive;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;

/** A seeded pseudorandom generator with numbered, independent streams and random access. */
public interface Prg {
    /** XORs the stream, from a byte offset that is a whole number of blocks, into the data. */
    void xorInto(int stream, long offset, Buffer data);

    /** Sets the target to the source XOR that stream. */
    @Internal
    default void xorInto(int stream, long offset, Buffer source, Buffer target) {
        xorInto(stream, offset, target.copyFrom(source));
    }

    /** Returns the start of a stream, in memory from the arena. */
    default Buffer take(int stream, int bytes, Arena arena) {
        Buffer start = arena.take(bytes);
        xorInto(stream, 0, start);
        return start;
    }
}
