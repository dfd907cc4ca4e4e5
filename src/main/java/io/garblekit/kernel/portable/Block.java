package io.garblekit.kernel.portable;

import io.garblekit.memory.Buffer;

/** A block as two little-endian halves. */
record Block(long low, long high) {
    static Block of(Buffer bytes) {
        return new Block(bytes.getLong(0), bytes.getLong(8));
    }

    Block xor(Block other) {
        return new Block(low ^ other.low, high ^ other.high);
    }

    Block and(long mask) {
        return new Block(low & mask, high & mask);
    }

    long colourMask() {
        return -(low & 1);
    }

    long equalityMask(Block other) {
        long difference = (low ^ other.low) | (high ^ other.high);
        return ~((difference | -difference) >> 63);
    }

    /** Returns the block at this index of an array. */
    static Block at(Buffer blocks, int index) {
        return of(blocks.item(index, Buffer.BLOCK));
    }

    void writeTo(Buffer bytes) {
        bytes.putLong(0, low);
        bytes.putLong(8, high);
    }
}
