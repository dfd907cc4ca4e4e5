package io.garblekit.protocol.threeparty;

import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.Domain;
import io.garblekit.protocol.spi.FixedInput;

/**
 * What the circuits of a precomputed batch have in common, so that a later connection can finish them: the domain of the
 * connection that made them, the common string of Naor's commitments (or else none), and what this party has sent ahead.
 */
record BatchNote(Domain connection, byte[] commonString, FixedInput fixed) {
    static BatchNote read(Buffer note) {
        Cursor fields = note.cursor();
        Domain connection = Domain.read(fields.next(Domain.BYTES));
        byte[] commonString = fields.next(fields.next(Integer.BYTES).getInt(0)).toArray();
        int bits = fields.next(Integer.BYTES).getInt(0);
        Bits mask = Bits.read(fields.next(Bits.bytesFor(bits)), bits);
        return new BatchNote(connection, commonString, new FixedInput(mask, Bits.read(fields.rest(), bits)));
    }

    Buffer toBytes(Arena arena) {
        int maskBytes = Bits.bytesFor(fixed.mask().length());
        Buffer note = arena.take(Domain.BYTES + 2 * Integer.BYTES + commonString.length + 2 * maskBytes);
        Cursor fields = note.cursor();
        fields.next(Domain.BYTES).put(0, connection.tag());
        fields.next(Integer.BYTES).putInt(0, commonString.length);
        fields.next(commonString.length).put(0, commonString);
        fields.next(Integer.BYTES).putInt(0, fixed.mask().length());
        fixed.mask().writeTo(fields.next(maskBytes));
        fixed.values().writeTo(fields.rest());
        return note;
    }
}
