package io.garblekit.protocol.authenticated;

import io.garblekit.circuit.CompiledCircuit;
import io.garblekit.circuit.Segment;
import io.garblekit.kernel.GateKernel;
import io.garblekit.protocol.spi.Computation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Cuts the executions of a call into pieces, as it walks through them. */
final class Pieces {
    /** Beyond this, the slots of four copies would fall out of the cache. */
    private static final int MOST_SLOTS_IN_LANES = 1 << 16;

    private final Computation computation;
    private final CompiledCircuit circuit;
    private final Consumer<Piece> visitor;
    private Piece piece = new Piece(0);
    private int execution;
    private int copies;
    private long gatesOfExecution;

    private Pieces(Computation computation, Consumer<Piece> visitor) {
        this.computation = computation;
        this.circuit = computation.circuit().compiled();
        this.visitor = visitor;
    }

    /** Returns how many of so many executions go through the circuit together, if they stream. */
    static int lanesFor(Computation computation, int executions) {
        boolean fits = computation.circuit().compiled().workingSlots() <= MOST_SLOTS_IN_LANES;
        return fits && executions >= GateKernel.LANES ? GateKernel.LANES : 1;
    }

    /** Visits the pieces in order. The executions go in groups of {@code lanes}, and the last few singly. */
    static void forEach(Computation computation, int executions, int lanes, Consumer<Piece> visitor) {
        Pieces pieces = new Pieces(computation, visitor);
        for (; pieces.execution < executions; pieces.execution += pieces.copies) {
            pieces.copies = executions - pieces.execution >= lanes ? lanes : 1;
            pieces.addExecutions();
        }
        pieces.flush();
    }

    private void addExecutions() {
        gatesOfExecution = 0;
        if (circuit.streams()) {
            circuit.forEachSegment(this::addStreaming);
        } else {
            addEnds(Kind.INPUTS, 0, circuit.inputBits(), circuit.firstInputSlot());
            circuit.forEachSegment(this::addGates);
            addEnds(Kind.OUTPUTS, 0, circuit.outputBits(), circuit.firstOutputSlot());
        }
    }

    /** A move from the inputs or to the outputs becomes those wires themselves, so that they need no slots of their own. */
    private void addStreaming(Segment segment) {
        List<Segment.Move> inner = new ArrayList<>();
        for (Segment.Move move : segment.moves()) {
            if (move.from() >= circuit.firstInputSlot()) {
                addEnds(Kind.INPUTS, move.from() - circuit.firstInputSlot(), move.count(), move.to());
            } else if (move.to() >= circuit.firstOutputSlot()) {
                addEnds(Kind.OUTPUTS, move.to() - circuit.firstOutputSlot(), move.count(), move.from());
            } else {
                inner.add(move);
            }
        }
        addGates(inner.size() == segment.moves().size() ? segment : Segment.of(inner));
    }

    private void addGates(Segment segment) {
        int gates = (int) segment.ands();
        if (piece.room() < gates * copies) {
            flush();
        }
        piece.add(new Piece.Span(
                Kind.GATES, execution, copies, gatesOfExecution, gates, piece.items(Kind.GATES), segment, 0));
        gatesOfExecution += gates;
    }

    /** Adds some of the wires of these kinds, which are counted through all of them. */
    private void addEnds(List<Kind> kinds, int first, int count, int firstSlot) {
        int before = 0;
        for (Kind kind : kinds) {
            int all = (int) kind.wiresIn(computation);
            int end = Math.min(all, first + count - before);
            for (int wire = Math.max(0, first - before); wire < end; ) {
                if (piece.room() < copies) {
                    flush();
                }
                int wires = Math.min(end - wire, piece.room() / copies);
                piece.add(new Piece.Span(
                        kind,
                        execution,
                        copies,
                        wire,
                        wires,
                        piece.items(kind),
                        null,
                        firstSlot + before + wire - first));
                wire += wires;
            }
            before += all;
        }
    }

    private void flush() {
        visitor.accept(piece);
        piece = new Piece(piece.gatesBefore() + piece.items(Kind.GATES));
    }
}
