package io.garblekit.garbling;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;

/**
 * Takes or supplies garbled tables in bounded chunks. The first chunk of every copy comes before the second of any, and
 * only the last is shorter than {@link #CHUNK}.
 */
@FunctionalInterface
public interface TableStream {
    int CHUNK = Segment.MAX_ANDS * Kernel.TABLE_BYTES;

    /** When garbling, the chunk holds the tables at this offset and may be overwritten. When evaluating, fill it. */
    void transfer(int copy, long offset, Buffer chunk);

    /** Goes through the chunks in their order, for one who stores tables without evaluating them. */
    default void transferAll(long tableBytes, int copies, Arena arena) {
        Buffer scratch = arena.take((int) Math.min(CHUNK, tableBytes));
        for (long offset = 0; offset < tableBytes; offset += CHUNK) {
            for (int copy = 0; copy < copies; copy++) {
                transfer(copy, offset, scratch.slice(0, (int) Math.min(CHUNK, tableBytes - offset)));
            }
        }
    }
}
