package io.garblekit.commitment;

import io.garblekit.annotation.Internal;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;
import io.garblekit.primitive.BchCode;
import io.garblekit.primitive.Toolkit;
import java.math.BigInteger;
import java.util.List;

/**
 * The BCH code of {@link XorCommitments}, and the two forms of their data. An item is one commitment: a block for its
 * value, then one bit for each position of the code. Transposed, many items are rows: 128 of values, then the positions.
 */
public final class XorCode {
    static final int VALUE_BITS = 128;

    private final int security;
    private final int length;
    private final Buffer parityMatrix;

    /** The distance is one more than the statistical security: [299, 128, 41] for 40, and [428, 128, 81] for 80. */
    public XorCode(int security) {
        BchCode code = BchCode.of(VALUE_BITS, security + 1);
        List<BigInteger> rows = code.parityRows();
        this.security = security;
        this.length = VALUE_BITS + code.parityBits();
        Bits matrix = Bits.of(
                code.parityBits() * VALUE_BITS, at -> rows.get(at % VALUE_BITS).testBit(at / VALUE_BITS) ? 1 : 0);
        this.parityMatrix = matrix.writeTo(Buffer.allocate(code.parityBits() * Buffer.BLOCK));
    }

    public int length() {
        return length;
    }

    public int itemBlocks() {
        return 1 + blocksFor(length);
    }

    public int itemBytes() {
        return itemBlocks() * Buffer.BLOCK;
    }

    /** Returns the size of one direct opening. */
    public int openingBytes() {
        return Buffer.BLOCK + Bits.bytesFor(length);
    }

    /** Returns what the committer sends for so many commitments, the check included. */
    @Internal
    public long commitBytes(long count) {
        return ((count + 127) / 128 + checks()) * parityBits() * Buffer.BLOCK + (long) checks() * sumBytes();
    }

    /** Returns what it sends to open so many in a batch. */
    @Internal
    public long batchBytes(long count) {
        return count * Buffer.BLOCK + (long) length * Buffer.BLOCK;
    }

    /** Returns the size of 128 opened combinations. */
    @Internal
    public int sumBytes() {
        return (VALUE_BITS + length) * Buffer.BLOCK;
    }

    /** Does what {@link #values(Buffer, Arena)} does, in the kernel. */
    @Internal
    public Buffer values(Buffer items, Toolkit toolkit, Arena arena) {
        return toolkit.getColumn(items, 0, itemBlocks(), arena.blocks(count(items)));
    }

    public Buffer values(Buffer items, Arena arena) {
        Buffer values = arena.blocks(count(items));
        items.getColumn(0, itemBlocks(), values);
        return values;
    }

    int count(Buffer items) {
        if (items.size() % itemBytes() != 0) {
            throw new IllegalArgumentException("a commitment has " + itemBytes() + " bytes");
        }
        return items.size() / itemBytes();
    }

    static int blocksFor(int bits) {
        return (bits + 127) / 128;
    }

    int parityBits() {
        return length - VALUE_BITS;
    }

    /** The consistency check needs 2s combinations, and gives 128 each time. */
    int checks() {
        return blocksFor(2 * security);
    }

    Rows newRows(int blocks, Arena arena) {
        return new Rows(arena.take(8 * itemBytes(), blocks * Buffer.BLOCK), blocks, length);
    }

    /** Returns the items as rows, padded with commitments to zero. */
    Rows toRows(Buffer items, Kernel kernel, Arena arena) {
        Rows rows = newRows(blocksFor(count(items)), arena);
        Buffer padded = items;
        if (items.size() < rows.all().size()) {
            padded = arena.take(rows.all().size());
            padded.put(0, items, 0, items.size());
        }
        if (items.size() > 0) {
            kernel.linear().transpose(padded, 128 * rows.blocks(), rows.all());
        }
        return rows;
    }

    /** As many of the columns as there are items. */
    void toItems(Rows rows, Buffer items, Kernel kernel, Arena arena) {
        Buffer padded = items.size() == rows.all().size()
                ? items
                : arena.take(rows.all().size());
        kernel.linear().transpose(rows.all(), 8 * itemBytes(), padded);
        if (padded.size() > items.size()) {
            items.put(0, padded, 0, items.size());
        }
    }

    void addParity(Buffer valueRows, Buffer parityRows, Kernel kernel) {
        kernel.linear().multiplyRows(parityMatrix, valueRows, VALUE_BITS, parityRows);
    }

    Buffer encode(Buffer valueRows, Kernel kernel, Arena arena) {
        Buffer codeword = arena.take(length, valueRows.size() / VALUE_BITS);
        Cursor fields = codeword.cursor();
        addParity(fields.next(valueRows.size()).copyFrom(valueRows), fields.rest(), kernel);
        return codeword;
    }

    /** So many blocks of 128 commitments, bit by bit. */
    record Rows(Buffer all, int blocks, int length) {
        Buffer values() {
            return range(0, VALUE_BITS);
        }

        Buffer positions() {
            return range(VALUE_BITS, length);
        }

        /** Returns the first positions, which hold the value in a codeword. */
        Buffer systematic() {
            return range(VALUE_BITS, VALUE_BITS);
        }

        Buffer parity() {
            return range(2 * VALUE_BITS, length - VALUE_BITS);
        }

        /** Values and positions, without the padding. */
        Buffer used() {
            return range(0, VALUE_BITS + length);
        }

        private Buffer range(int first, int count) {
            return all.slice(first * blocks * Buffer.BLOCK, count * blocks * Buffer.BLOCK);
        }
    }
}
