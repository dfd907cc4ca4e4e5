package io.garblekit.garbling;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.kernel.Kernel;
import java.util.ArrayList;
import java.util.List;

/** Groups a circuit's segments so that each group's tables fill most of a {@link TableStream#CHUNK}. */
final class Chunks {
    /** Bounds the memory for a long run of segments with few AND gates. */
    private static final int MAX_SEGMENTS = 4096;

    interface Visitor {
        /** The tables of these segments are so many bytes, perhaps none, at this offset. */
        void visit(List<Segment> segments, long offset, int bytes);
    }

    private final Visitor visitor;
    private final List<Segment> pending = new ArrayList<>();
    private long offset;
    private int bytes;

    private Chunks(Visitor visitor) {
        this.visitor = visitor;
    }

    static void forEach(CompiledCircuit circuit, Visitor visitor) {
        Chunks chunks = new Chunks(visitor);
        circuit.forEachSegment(chunks::add);
        chunks.flush();
    }

    static int largest(CompiledCircuit circuit) {
        return (int) Math.min(circuit.ands() * Kernel.TABLE_BYTES, TableStream.CHUNK);
    }

    static int bytesOf(Segment segment) {
        return (int) segment.ands() * Kernel.TABLE_BYTES;
    }

    private void add(Segment segment) {
        if (bytes + bytesOf(segment) > TableStream.CHUNK || pending.size() == MAX_SEGMENTS) {
            flush();
        }
        pending.add(segment);
        bytes += bytesOf(segment);
    }

    private void flush() {
        visitor.visit(pending, offset, bytes);
        pending.clear();
        offset += bytes;
        bytes = 0;
    }
}
