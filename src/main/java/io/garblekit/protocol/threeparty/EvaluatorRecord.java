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

    static int frontBytes(Design design) {
        int perGarbler = ThreeParty.GARBLERS.stream()
                .mapToInt(garbler ->
                        Bits.bytesFor(design.ownBits(garbler)) + design.ownBits(garbler) * Design.OPENING_BYTES)
                .sum();
        return Long.BYTES + design.headerBytes() + Design.KEY_COMMITMENT_BYTES + perGarbler + design.decodingBytes();
    }

    static long bytes(Design design) {
        return frontBytes(design) + design.tableBytes();
    }

    static EvaluatorRecord in(Buffer front, Design design) {
        Cursor fields = front.cursor();
        return new EvaluatorRecord(
                fields.next(Long.BYTES),
                fields.next(design.headerBytes()),
                fields.next(Design.KEY_COMMITMENT_BYTES),
                List.of(fields.next(Bits.bytesFor(design.ownBits(0))), fields.next(Bits.bytesFor(design.ownBits(1)))),
                List.of(
                        fields.next(design.ownBits(0) * Design.OPENING_BYTES),
                        fields.next(design.ownBits(1) * Design.OPENING_BYTES)),
                fields.rest());
    }
}
