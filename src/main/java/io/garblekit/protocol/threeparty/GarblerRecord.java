package io.garblekit.protocol.threeparty;

import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;

/** What a garbler keeps of a precomputed circuit. All else follows from the seed. */
record GarblerRecord(Buffer serial, Buffer seed, Buffer outputZeros, Buffer fixedWires) {
    static int bytes(Layout layout, int garbler) {
        return Long.BYTES + (1 + layout.outputBits(garbler)) * Buffer.BLOCK + Bits.bytesFor(layout.ownBits(garbler));
    }

    static GarblerRecord in(Buffer whole, Layout layout, int garbler) {
        Cursor fields = whole.cursor();
        return new GarblerRecord(
                fields.next(Long.BYTES),
                fields.next(Buffer.BLOCK),
                fields.next(layout.outputBits(garbler) * Buffer.BLOCK),
                fields.rest());
    }
}
