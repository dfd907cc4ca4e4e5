package io.garblekit.protocol.threeparty;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import java.util.List;

/**
 * The front of what the evaluator keeps of a precomputed circuit; the tables follow. All of it is committed or masked, so none of
 * it is secret. The lists have an entry for each garbler, and the early openings have room for all its own wires.
 */
record EvaluatorRecord(
        Buffer serial,
        Buffer header,
        Buffer keyCommitments,
        List<Buffer> fixedWires,
        List<Buffer> earlyOpenings,
        Buffer decoding) {

    static int frontBytes(Layout layout) {
        int perGarbler = ThreeParty.GARBLERS.stream()
                .mapToInt(garbler ->
                        Bits.bytesFor(layout.ownBits(garbler)) + layout.ownBits(garbler) * Layout.OPENING_BYTES)
                .sum();
        return Long.BYTES + layout.headerBytes() + Layout.KEY_COMMITMENT_BYTES + perGarbler + layout.decodingBytes();
    }

    static long bytes(Layout layout) {
        return frontBytes(layout) + layout.tableBytes();
    }

    static EvaluatorRecord in(Buffer front, Layout layout) {
        Cursor fields = front.cursor();
        return new EvaluatorRecord(
                fields.next(Long.BYTES),
                fields.next(layout.headerBytes()),
                fields.next(Layout.KEY_COMMITMENT_BYTES),
                List.of(fields.next(Bits.bytesFor(layout.ownBits(0))), fields.next(Bits.bytesFor(layout.ownBits(1)))),
                List.of(
                        fields.next(layout.ownBits(0) * Layout.OPENING_BYTES),
                        fields.next(layout.ownBits(1) * Layout.OPENING_BYTES)),
                fields.rest());
    }
}
