package io.garblekit.protocol.common;

import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;
import io.garblekit.protocol.spi.StoredRecord;

/**
 * Hides a prepared circuit until its key is released with the last input label, which makes the garbling adaptively secure
 * (Figure 9 of Rindal and Rosulek, 2016). Applying it twice removes it.
 */
public record TableMask(Prg streams) {
    /** A circuit that leaves only once all inputs are fixed needs no mask. */
    public static final TableMask NONE = new TableMask((stream, offset, data) -> {});

    private static final int TABLES = 0;
    private static final int DECODING = 1;
    private static final int OPENINGS = 2;

    public Buffer applyToTables(long offset, Buffer chunk) {
        streams.xorInto(TABLES, offset, chunk);
        return chunk;
    }

    /** Fills the chunk from the masked tables at {@code start} of the record, in one pass if those are in memory. */
    public void unmaskTables(long offset, StoredRecord record, long start, Buffer chunk) {
        streams.xorInto(TABLES, offset, record.view(start + offset, chunk), chunk);
    }

    public Buffer applyToDecoding(Buffer decoding) {
        streams.xorInto(DECODING, 0, decoding);
        return decoding;
    }

    public Buffer applyToOpenings(int garbler, Buffer openings) {
        streams.xorInto(OPENINGS + garbler, 0, openings);
        return openings;
    }
}
