package io.garblekit.kernel.portable;

import io.garblekit.circuit.Segment;
import io.garblekit.memory.Buffer;

/** Runs a segment in the clear, a gate at a time. */
record PortablePlain(Buffer slots) implements Segment.Visitor {
    static void run(Segment segment, Buffer slots) {
        Sizes.require(Sizes.items(slots, Buffer.BLOCK) >= Segment.RESERVED_SLOTS);
        Sizes.run(segment, new PortablePlain(slots));
    }

    @Override
    public void xor(int a, int b, int out) {
        for (int half = 0; half < Buffer.BLOCK; half += Long.BYTES) {
            slots.putLong(out * Buffer.BLOCK + half, get(a, half) ^ get(b, half));
        }
    }

    @Override
    public void and(int a, int b, int out, int negations, int position) {
        for (int half = 0; half < Buffer.BLOCK; half += Long.BYTES) {
            long left = get(a, half) ^ get(negations & 1, half);
            long right = get(b, half) ^ get(negations >>> 1, half);
            slots.putLong(out * Buffer.BLOCK + half, left & right);
        }
    }

    private long get(int slot, int half) {
        return slots.getLong(slot * Buffer.BLOCK + half);
    }
}
