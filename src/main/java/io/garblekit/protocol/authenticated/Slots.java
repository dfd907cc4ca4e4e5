package io.garblekit.protocol.authenticated;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.Computation;
import java.util.function.BiConsumer;

/** One block for each live wire, which carries over from one piece to the next. Pieces must come in order. */
final class Slots {
    private final int slots;
    private final Buffer memory;
    private final Buffer ofTrue;
    private int copies;

    /** The constant false has a block of zeros, and true has this block. */
    Slots(Computation computation, int lanes, Buffer ofTrue, Arena arena) {
        this.slots = computation.circuit().compiled().workingSlots();
        this.memory = arena.blocks(slots * lanes);
        this.ofTrue = ofTrue;
    }

    /**
     * Walks through a piece. The plane gives the inputs' blocks and takes the outputs', and the kernel runs the gates.
     *
     * @param left the plane that goes with the gates' left operands
     */
    void walk(Planes planes, Plane plane, Plane left, Plane right, BiConsumer<Piece.Span, ShareKernel.Gates> kernel) {
        for (Piece.Span span : planes.piece().spans()) {
            Buffer live = laidOutFor(span.copies());
            Buffer blocks = planes.get(plane, span);
            Segment segment = span.segment();
            int offset = span.firstSlot() * copies * Buffer.BLOCK;
            if (segment != null) {
                kernel.accept(
                        span,
                        new ShareKernel.Gates(
                                segment, copies, live, planes.get(left, span), planes.get(right, span), blocks));
            } else if (Kind.INPUTS.contains(span.kind())) {
                live.put(offset, blocks, 0, blocks.size());
            } else {
                blocks.put(0, live, offset, blocks.size());
            }
        }
    }

    /** The number of copies changes only between executions, when no wire is alive. */
    private Buffer laidOutFor(int wanted) {
        if (copies != wanted) {
            copies = wanted;
            memory.item(Segment.FALSE_SLOT, copies * Buffer.BLOCK).wipe();
            for (int copy = 0; copy < copies; copy++) {
                memory.item(Segment.TRUE_SLOT * copies + copy, Buffer.BLOCK).copyFrom(ofTrue);
            }
        }
        return memory.slice(0, slots * copies * Buffer.BLOCK);
    }
}
