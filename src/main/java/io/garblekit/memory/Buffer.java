package io.garblekit.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.Arrays;

/**
 * A fixed range of off-heap bytes that kernels and channels work on in place. Numbers are little-endian. Slices share
 * memory. The memory is freed only by the garbage collector, so a stale buffer can never crash the JVM.
 */
public final class Buffer {
    /** The size of a label, a key, a seed and an AES block. */
    public static final int BLOCK = 16;

    static final int ALIGNMENT = 64;
    private static final byte[] ZEROS = new byte[16 * 1024];

    private final ByteBuffer memory;

    private Buffer(ByteBuffer memory) {
        this.memory = memory.order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Zeroed memory that starts on a cache line. For repeated use, an {@link Arena} is much cheaper. */
    public static Buffer allocate(int size) {
        ByteBuffer padded = ByteBuffer.allocateDirect(Math.addExact(size, ALIGNMENT));
        return new Buffer(padded.slice(ALIGNMENT - padded.alignmentOffset(0, ALIGNMENT), size));
    }

    public static Buffer copyOf(byte[] bytes) {
        return allocate(bytes.length).put(0, bytes);
    }

    public int size() {
        return memory.capacity();
    }

    public Buffer slice(int offset, int length) {
        return new Buffer(memory.slice(offset, length));
    }

    /** Item {@code index} of an array of items of {@code itemSize} bytes. */
    public Buffer item(int index, int itemSize) {
        return slice(Math.multiplyExact(index, itemSize), itemSize);
    }

    /** Part {@code index} of {@code parts} equal parts. */
    public Buffer part(int index, int parts) {
        return item(index, size() / parts);
    }

    public Cursor cursor() {
        return new Cursor(this);
    }

    public byte getByte(int offset) {
        return memory.get(offset);
    }

    public int getInt(int offset) {
        return memory.getInt(offset);
    }

    public long getLong(int offset) {
        return memory.getLong(offset);
    }

    public void putByte(int offset, int value) {
        memory.put(offset, (byte) value);
    }

    public void putInt(int offset, int value) {
        memory.putInt(offset, value);
    }

    public void putLong(int offset, long value) {
        memory.putLong(offset, value);
    }

    public Buffer put(int offset, byte[] bytes) {
        memory.put(offset, bytes);
        return this;
    }

    /** Copies a range of {@code source}, which may overlap the target. */
    public void put(int offset, Buffer source, int sourceOffset, int length) {
        memory.put(offset, source.memory, sourceOffset, length);
    }

    /** Copies a buffer of the same size. */
    public Buffer copyFrom(Buffer source) {
        if (source.size() != size()) {
            throw new IllegalArgumentException("cannot copy " + source.size() + " bytes into " + size());
        }
        put(0, source, 0, size());
        return this;
    }

    /** Seen as rows of {@code columns} blocks, takes the blocks of {@code source} as one column. */
    public void putColumn(int column, int columns, Buffer source) {
        for (int from = 0, to = column * BLOCK; from < source.size(); from += BLOCK, to += columns * BLOCK) {
            putLong(to, source.getLong(from));
            putLong(to + Long.BYTES, source.getLong(from + Long.BYTES));
        }
    }

    /** Seen as rows of {@code columns} blocks, copies one column to {@code target}. */
    public void getColumn(int column, int columns, Buffer target) {
        for (int to = 0, from = column * BLOCK; to < target.size(); to += BLOCK, from += columns * BLOCK) {
            target.putLong(to, getLong(from));
            target.putLong(to + Long.BYTES, getLong(from + Long.BYTES));
        }
    }

    public byte[] toArray() {
        byte[] bytes = new byte[size()];
        memory.get(0, bytes);
        return bytes;
    }

    public Buffer randomize(SecureRandom random) {
        byte[] bytes = new byte[size()];
        random.nextBytes(bytes);
        put(0, bytes);
        Arrays.fill(bytes, (byte) 0);
        return this;
    }

    public void wipe() {
        for (int offset = 0; offset < size(); offset += ZEROS.length) {
            memory.put(offset, ZEROS, 0, Math.min(ZEROS.length, size() - offset));
        }
    }

    /** Compares in a time that depends on the sizes alone. */
    public boolean contentEquals(Buffer other) {
        return size() == other.size() && equalityMask(0, other) != 0;
    }

    /** All ones if the bytes at {@code offset} equal {@code other}, else zero, for selecting without a branch. */
    public long equalityMask(int offset, Buffer other) {
        int length = other.size();
        long difference = 0;
        int at = 0;
        for (; at <= length - Long.BYTES; at += Long.BYTES) {
            difference |= getLong(offset + at) ^ other.getLong(at);
        }
        for (; at < length; at++) {
            difference |= getByte(offset + at) ^ other.getByte(at);
        }
        return ~((difference | -difference) >> 63);
    }

    /** A fresh direct view of the same memory, for JNI and transports. */
    public ByteBuffer nio() {
        return memory.duplicate();
    }

    @Override
    public String toString() {
        return "Buffer[" + size() + " bytes]";
    }
}
