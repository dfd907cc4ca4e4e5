package io.garblekit.protocol.authenticated;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.protocol.spi.StoredRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The record of a prepared execution, as docs/formats.md lays it out: a header, and then sections with a block for each wire. */
final class RecordLayout {
    static final int HEADER_BYTES = 3 * Buffer.BLOCK;

    /** What all records of a batch share, and the number of one of them. */
    record Header(Buffer delta, Buffer hashKey, long serial) {
        static Header read(StoredRecord record, Arena arena) {
            Cursor fields = record.read(0, arena.take(HEADER_BYTES)).cursor();
            return new Header(
                    fields.next(Buffer.BLOCK),
                    fields.next(Buffer.BLOCK),
                    fields.rest().getLong(0));
        }

        void writeTo(StoredRecord record, Arena arena) {
            Buffer number = arena.blocks(1);
            number.putLong(0, serial);
            record.write(0, arena.concat(delta, hashKey, number));
        }
    }

    private record Section(Plane plane, Kind kind, long offset) {}

    private final Computation computation;
    private final List<Section> sections = new ArrayList<>();
    private long length = HEADER_BYTES;

    RecordLayout(Computation computation, int role) {
        this.computation = computation;
        add(Kind.GATES, Plane.MAC, Plane.LEFT_MAC, Plane.RIGHT_MAC);
        if (role == Authenticated.GARBLER) {
            Kind.FRESH.forEach(kind -> add(kind, Plane.LABEL));
        } else {
            add(Kind.GATES, Plane.KEY, Plane.LEFT_KEY, Plane.RIGHT_KEY);
        }
        add(Kind.inputOf(role), Plane.MASK);
        add(Kind.outputOf(role), Plane.KEY);
        add(Kind.outputOf(1 - role), Plane.MAC);
    }

    long length() {
        return length;
    }

    /** Writes a piece into its executions' records. Its spans have one copy each. */
    void write(Planes planes, List<StoredRecord> records) {
        forEachSpan(
                planes,
                kind -> true,
                (span, offset, blocks) -> records.get(span.execution()).write(offset, blocks));
    }

    /** Reads the piece's planes of the wanted kinds. */
    void read(Planes planes, Predicate<Kind> wanted, List<StoredRecord> records) {
        forEachSpan(
                planes,
                wanted,
                (span, offset, blocks) -> records.get(span.execution()).read(offset, blocks));
    }

    private interface SpanVisitor {
        void visit(Piece.Span span, long offset, Buffer blocks);
    }

    private void forEachSpan(Planes planes, Predicate<Kind> wanted, SpanVisitor visitor) {
        for (Section section : sections) {
            if (wanted.test(section.kind())) {
                for (Piece.Span span : planes.piece().spansOf(section.kind())) {
                    visitor.visit(
                            span,
                            section.offset() + span.firstWire() * Buffer.BLOCK,
                            planes.get(section.plane(), span));
                }
            }
        }
    }

    private void add(Kind kind, Plane... planes) {
        for (Plane plane : planes) {
            sections.add(new Section(plane, kind, length));
            length += kind.wiresIn(computation) * Buffer.BLOCK;
        }
    }
}
