package io.garblekit.protocol.authenticated;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import org.jspecify.annotations.Nullable;

/** One party's blocks for one piece. Each plane takes its memory when it is first used. */
final class Planes {
    private static final int KINDS = Kind.values().length;

    private final Piece piece;
    private final Arena ofGates;
    private final Arena ofEnds;
    private final @Nullable Buffer[] blocks = new Buffer[Plane.values().length * KINDS];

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
        Buffer found = blocks[plane.ordinal() * KINDS + kind.ordinal()];
        if (found == null) {
            found = (kind == Kind.GATES ? ofGates : ofEnds).takeDirty(piece.items(kind) * Buffer.BLOCK);
            put(plane, kind, found);
        }
        return found;
    }

    Buffer get(Plane plane, Piece.Span span) {
        return span.in(get(plane, span.kind()));
    }

    Buffer gates(Plane plane) {
        return get(plane, Kind.GATES);
    }

    void put(Plane plane, Kind kind, Buffer existing) {
        blocks[plane.ordinal() * KINDS + kind.ordinal()] = existing;
    }
}
