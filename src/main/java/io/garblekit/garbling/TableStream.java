package io.garblekit.garbling;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.kernel.GateKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;

/**
 * Takes or supplies garbled tables in bounded chunks. The first chunk of every copy comes before the second of any. A
 * chunk holds whole segments, and at most {@link #CHUNK} bytes.
 */
@FunctionalInterface
public interface TableStream {
    int CHUNK = Segment.MAX_ANDS * GateKernel.TABLE_BYTES;

    /** When garbling, the chunk holds the tables at this offset and may be overwritten. When evaluating, fill it. */
    void transfer(int copy, long offset, Buffer chunk);

    /** Goes through the chunks in their order, for one who stores tables without evaluating them. */
    default void transferAll(CompiledCircuit circuit, int copies, Arena arena) {
        Buffer scratch = arena.takePublic(Chunk.largest(circuit));
        Chunk.forEach(circuit, chunk -> {
            for (int copy = 0; copy < copies && chunk.bytes() > 0; copy++) {
                transfer(copy, chunk.offset(), scratch.slice(0, chunk.bytes()));
            }
        });
    }
}
