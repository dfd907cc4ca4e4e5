package io.garblekit.protocol.buckets;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Prg;
import io.garblekit.primitive.Toolkit;

/**
 * Hides a circuit's tables and decoding until its key is released with the last input label, which makes the garbling
 * adaptively secure (Figure 9 of Rindal and Rosulek, 2016). Applying it twice removes it.
 */
final class TableMask {
    private static final int TABLES = 0;
    private static final int DECODING = 1;

    private final Prg stream;

    TableMask(Toolkit toolkit, Copy copy, Buffer key, Arena arena) {
        this.stream = toolkit.prg(copy.domain().child("table mask"), key, arena);
    }

    Buffer applyToTables(long offset, Buffer chunk) {
        stream.xorInto(TABLES, offset, chunk);
        return chunk;
    }

    Buffer applyToDecoding(Buffer decoding) {
        stream.xorInto(DECODING, 0, decoding);
        return decoding;
    }
}
