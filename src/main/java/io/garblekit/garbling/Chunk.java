package io.garblekit.garbling;

import io.garblekit.annotation.Internal;
import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.kernel.GateKernel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Consecutive segments whose tables together fill most of a {@link TableStream#CHUNK}. The index of its first hash key is
 * {@code firstGroup}. One copy's tables have so many {@code bytes}, perhaps none, and lie at {@code offset} among
 * the circuit's.
 */
public record Chunk(List<Segment> segments, long firstGroup, long offset, int bytes) {
    /** Bounds the memory for a long run of segments with few AND gates. */
    private static final int MAX_SEGMENTS = 4096;

    @Internal
    public Chunk {}

    @Internal
    @Override
    public List<Segment> segments() {
        return segments;
    }

    /** Visits the circuit's chunks in order. There is at least one. */
    public static void forEach(CompiledCircuit circuit, Consumer<Chunk> visitor) {
        Grouping grouping = new Grouping(visitor);
        circuit.forEachSegment(grouping::add);
        grouping.flush();
    }

    /** No chunk of the circuit has more bytes. */
    public static int largest(CompiledCircuit circuit) {
        return (int) Math.min(circuit.ands() * GateKernel.TABLE_BYTES, TableStream.CHUNK);
    }

    static int bytesOf(Segment segment) {
        return (int) segment.ands() * GateKernel.TABLE_BYTES;
    }

    private static final class Grouping {
        private final Consumer<Chunk> visitor;
        private final List<Segment> pending = new ArrayList<>();
        private long groups;
        private long offset;
        private int bytes;

        Grouping(Consumer<Chunk> visitor) {
            this.visitor = visitor;
        }

        void add(Segment segment) {
            if (bytes + bytesOf(segment) > TableStream.CHUNK || pending.size() == MAX_SEGMENTS) {
                flush();
            }
            pending.add(segment);
            bytes += bytesOf(segment);
        }

        void flush() {
            visitor.accept(new Chunk(List.copyOf(pending), groups, offset, bytes));
            for (Segment segment : pending) {
                groups += segment.groups();
            }
            pending.clear();
            offset += bytes;
            bytes = 0;
        }
    }
}
