package io.garblekit.protocol.authenticated;

import io.garblekit.garbling.WireLabels;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** One party's inputs, outputs and hidden wires in the executions of a call. It moves them to and from the items of pieces. */
final class Ends {
    /** A hidden wire is the share of its mask, and the label that the evaluator holds. */
    private static final List<Plane> HIDDEN_PLANES = List.of(Plane.KEY, Plane.MAC, Plane.LABEL);

    static final int HIDDEN_WIRE_BYTES = HIDDEN_PLANES.size() * Buffer.BLOCK;

    private final Computation computation;
    private final int role;
    private final List<Bits> inputs;
    private final Schedule.HiddenWires hidden;
    private final int outputBytes;
    private final Buffer outputs;

    Ends(Computation computation, int role, List<Bits> inputs, Schedule.HiddenWires hidden, Arena arena) {
        this.computation = computation;
        this.role = role;
        this.inputs = inputs;
        this.hidden = hidden;
        this.outputBytes = Bits.bytesFor(computation.outputBits(role));
        this.outputs = arena.take(inputs.size(), outputBytes);
    }

    /** Returns Λ for this party's inputs in the piece. */
    Bits maskedInputs(Planes planes) {
        Kind own = Kind.inputOf(role);
        List<Bits> values = new ArrayList<>();
        for (Piece.Span span : planes.piece().spansOf(own)) {
            int first = (int) span.firstWire();
            values.add(Bits.of(
                    span.items(),
                    item -> inputs.get(span.execution() + item % span.copies()).get(first + item / span.copies())));
        }
        return Bits.concat(values).xor(WireLabels.coloursOf(planes.get(Plane.MASK, own)));
    }

    /** Sets this party's outputs in the piece, from their labels and these masks. */
    void unmaskOutputs(Planes planes, Bits masks) {
        Kind own = Kind.outputOf(role);
        Bits values = masks.xor(WireLabels.coloursOf(planes.get(Plane.LABEL, own)));
        for (Piece.Span span : planes.piece().spansOf(own)) {
            for (int item = 0; item < span.items(); item++) {
                int wire = (int) span.firstWire() + item / span.copies();
                int at = (span.execution() + item % span.copies()) * outputBytes + wire / Byte.SIZE;
                outputs.putByte(at, outputs.getByte(at) | (values.get(span.firstItem() + item) << (wire % Byte.SIZE)));
            }
        }
    }

    List<Bits> outputs() {
        return IntStream.range(0, inputs.size())
                .mapToObj(execution -> Bits.read(outputs.item(execution, outputBytes), computation.outputBits(role)))
                .toList();
    }

    /** Fills one plane of the piece's hidden inputs. */
    void readHidden(Planes planes, Plane plane) {
        forEachHidden(planes, Kind.HIDDEN_INPUT, plane, hidden.inputs(), Buffer::copyFrom);
    }

    void keepHidden(Planes planes) {
        for (Plane plane : HIDDEN_PLANES) {
            forEachHidden(planes, Kind.HIDDEN_OUTPUT, plane, hidden.outputs(), (item, kept) -> kept.copyFrom(item));
        }
    }

    /** Gives the visitor each item's block in the plane, and its block among the hidden wires. */
    private void forEachHidden(
            Planes planes, Kind kind, Plane plane, Buffer wires, BiConsumer<Buffer, Buffer> visitor) {
        for (Piece.Span span : planes.piece().spansOf(kind)) {
            Buffer blocks = planes.get(plane, span);
            for (int item = 0; item < span.items(); item++) {
                Buffer wire = wires.part(span.execution() + item % span.copies(), inputs.size())
                        .item((int) span.firstWire() + item / span.copies(), HIDDEN_WIRE_BYTES);
                visitor.accept(blocks.item(item, Buffer.BLOCK), wire.item(HIDDEN_PLANES.indexOf(plane), Buffer.BLOCK));
            }
        }
    }
}
