package io.garblekit.kernel.portable;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.LegoKernel;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;

/** {@link LegoKernel#solder}, a gate at a time. */
record PortableSolder(int itemBytes, Buffer slots, Cursor heads, Cursor solders) implements Segment.Visitor {
    @Override
    public void xor(int a, int b, int out) {
        add(slot(out), slot(a), slot(b));
    }

    @Override
    public void and(int a, int b, int out, int negations, int position) {
        for (int side = 0; side < 2; side++) {
            Buffer solder = solders.next(itemBytes);
            add(solder, slot(side == 0 ? a : b), heads.next(itemBytes));
            add(solder, solder, slot(negations >>> side & 1));
        }
        slot(out).copyFrom(heads.next(itemBytes));
    }

    private Buffer slot(int number) {
        return slots.item(number, itemBytes);
    }

    private void add(Buffer out, Buffer a, Buffer b) {
        for (int at = 0; at < itemBytes; at += Long.BYTES) {
            out.putLong(at, a.getLong(at) ^ b.getLong(at));
        }
    }
}
