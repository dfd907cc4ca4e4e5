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

    // bridge.cpp reads these three by name. Slices share the ByteBuffer, since slicing that is slow.
    private final ByteBuffer memory;
    private final int start;
    private final int size;

    private Buffer(ByteBuffer memory, int start, int size) {
        this.memory = memory;
        this.start = start;
        this.size = size;
    }

    /** Returns zeroed memory that starts on a cache line. For repeated use, an {@link Arena} is much cheaper. */
    public static Buffer allocate(int size) {
        if (size < 0 || size > Integer.MAX_VALUE - ALIGNMENT) {
            throw new IllegalArgumentException("a buffer cannot have " + size + " bytes");
        }
        ByteBuffer padded = ByteBuffer.allocateDirect(size + ALIGNMENT).order(ByteOrder.LITTLE_ENDIAN);
        return new Buffer(padded, ALIGNMENT - padded.alignmentOffset(0, ALIGNMENT), size);
    }

    public static Buffer copyOf(byte[] bytes) {
        return allocate(bytes.length).put(0, bytes);
    }

    public int size() {
        return size;
    }

    public Buffer slice(int offset, int length) {
        return new Buffer(memory, at(offset, length), length);
    }

    /** Returns item {@code index} of an array of items of {@code itemSize} bytes. */
    public Buffer item(int index, int itemSize) {
        return slice(Math.multiplyExact(index, itemSize), itemSize);
    }

    /** Returns part {@code index} of {@code parts} equal parts. */
    public Buffer part(int index, int parts) {
        return item(index, size() / parts);
    }

    public Cursor cursor() {
        return new Cursor(this);
    }

    public byte getByte(int offset) {
        return memory.get(at(offset, 1));
    }

    public int getInt(int offset) {
        return memory.getInt(at(offset, Integer.BYTES));
    }

    public long getLong(int offset) {
        return memory.getLong(at(offset, Long.BYTES));
    }

    public void putByte(int offset, int value) {
        memory.put(at(offset, 1), (byte) value);
    }

    public void putInt(int offset, int value) {
        memory.putInt(at(offset, Integer.BYTES), value);
    }

    public void putLong(int offset, long value) {
        memory.putLong(at(offset, Long.BYTES), value);
    }

    public Buffer put(int offset, byte[] bytes) {
        memory.put(at(offset, bytes.length), bytes);
        return this;
    }

    /** Copies a range of {@code source}, which may overlap the target. */
    public void put(int offset, Buffer source, int sourceOffset, int length) {
        memory.put(at(offset, length), source.memory, source.at(sourceOffset, length), length);
    }

    /** Copies whole blocks if the mask is all ones, and changes nothing if it is zero, without a branch. */
    public void putIfSet(long mask, int offset, Buffer source) {
        for (int at = 0; at < source.size(); at += Long.BYTES) {
            long kept = getLong(offset + at);
            putLong(offset + at, kept ^ (mask & (kept ^ source.getLong(at))));
        }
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
        int rows = source.size() / BLOCK;
        copyBlocks(source.memory, source.start, BLOCK, memory, columnAt(column, columns, rows), columns * BLOCK, rows);
    }

    /** Seen as rows of {@code columns} blocks, copies one column to {@code target}. */
    public void getColumn(int column, int columns, Buffer target) {
        int rows = target.size() / BLOCK;
        copyBlocks(memory, columnAt(column, columns, rows), columns * BLOCK, target.memory, target.start, BLOCK, rows);
    }

    public byte[] toArray() {
        byte[] bytes = new byte[size()];
        memory.get(start, bytes);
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
            memory.put(start + offset, ZEROS, 0, Math.min(ZEROS.length, size() - offset));
        }
    }

    /** Compares in a time that depends on the sizes alone. */
    public boolean contentEquals(Buffer other) {
        return size() == other.size() && equalityMask(0, other) != 0;
    }

    /** Returns all ones if the bytes at {@code offset} equal {@code other}, else zero, for selecting without a branch. */
    public long equalityMask(int offset, Buffer other) {
        int length = other.size();
        int own = at(offset, length);
        long difference = 0;
        int at = 0;
        for (; at <= length - Long.BYTES; at += Long.BYTES) {
            difference |= memory.getLong(own + at) ^ other.memory.getLong(other.start + at);
        }
        for (; at < length; at++) {
            difference |= getByte(offset + at) ^ other.getByte(at);
        }
        return ~((difference | -difference) >> 63);
    }

    /** Returns a fresh direct view of the same memory, for transports. */
    public ByteBuffer nio() {
        return memory.slice(start, size);
    }

    @Override
    public String toString() {
        return "Buffer[" + size() + " bytes]";
    }

    private int columnAt(int column, int columns, int rows) {
        return rows == 0 ? start : at(column * BLOCK, Math.toIntExact(((rows - 1L) * columns + 1) * BLOCK));
    }

    private static void copyBlocks(
            ByteBuffer source, int from, int fromStep, ByteBuffer target, int to, int toStep, int count) {
        if (fromStep == toStep) {
            target.put(to, source, from, count * BLOCK);
            return;
        }
        for (int i = 0; i < count; i++, from += fromStep, to += toStep) {
            target.putLong(to, source.getLong(from));
            target.putLong(to + Long.BYTES, source.getLong(from + Long.BYTES));
        }
    }

    /** Returns the position in the shared memory of a range of this buffer. */
    private int at(int offset, int length) {
        if ((offset | length) < 0 || length > size - offset) {
            throw outside(offset, length);
        }
        return start + offset;
    }

    private IndexOutOfBoundsException outside(int offset, int length) {
        return new IndexOutOfBoundsException(length + " bytes at " + offset + " lie outside a buffer of " + size);
    }
}
