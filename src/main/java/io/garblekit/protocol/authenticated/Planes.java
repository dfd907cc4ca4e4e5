package io.garblekit.protocol.authenticated;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import java.util.EnumMap;
import java.util.Map;

/** One party's blocks for one piece. Each plane takes its memory when it is first used. */
final class Planes {
    private final Piece piece;
    private final Arena ofGates;
    private final Arena ofEnds;
    private final Map<Kind, Map<Plane, Buffer>> blocks = new EnumMap<>(Kind.class);

    /** The inputs and outputs may have an arena of their own, so that they can outlive the gates. */
    Planes(Piece piece, Arena ofGates, Arena ofEnds) {
        this.piece = piece;
        this.ofGates = ofGates;
        this.ofEnds = ofEnds;
    }

    Piece piece() {
        return piece;
    }

    /** Returns a block for each item of the kind. At first they are not zeroed. */
    Buffer get(Plane plane, Kind kind) {
        Arena arena = kind == Kind.GATES ? ofGates : ofEnds;
        return planesOf(kind).computeIfAbsent(plane, unused -> arena.takeDirty(piece.items(kind) * Buffer.BLOCK));
    }

    Buffer get(Plane plane, Piece.Span span) {
        return span.in(get(plane, span.kind()));
    }

    Buffer gates(Plane plane) {
        return get(plane, Kind.GATES);
    }

    void put(Plane plane, Kind kind, Buffer existing) {
        planesOf(kind).put(plane, existing);
    }

    /** Drops the gates' planes, before their arena gives the memory back. */
    void forgetGates() {
        blocks.remove(Kind.GATES);
    }

    private Map<Plane, Buffer> planesOf(Kind kind) {
        return blocks.computeIfAbsent(kind, unused -> new EnumMap<>(Plane.class));
    }
}
