package io.garblekit.kernel.portable;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** Portable Java, on the JDK's AES and SHA-256. */
public final class PortableKernel implements Kernel {
    private static final int BLOCK = Buffer.BLOCK;
    private static final int STREAM_CHUNK = 4096;

    @Override
    public String name() {
        return "portable";
    }

    @Override
    public boolean isNative() {
        return false;
    }

    @Override
    public void garble(Segment segment, Buffer labels, Buffer hashKeys, long firstGroup, Buffer tables, int offset) {
        PortableGates.run(PortableGates.Mode.GARBLE, segment, labels, hashKeys, firstGroup, tables, offset);
    }

    @Override
    public void evaluate(Segment segment, Buffer labels, Buffer hashKeys, long firstGroup, Buffer tables, int offset) {
        PortableGates.run(PortableGates.Mode.EVALUATE, segment, labels, hashKeys, firstGroup, tables, offset);
    }

    @Override
    public void audit(Segment segment, Buffer labels, Buffer hashKeys, long firstGroup, Buffer tables, int offset) {
        PortableGates.run(PortableGates.Mode.AUDIT, segment, labels, hashKeys, firstGroup, tables, offset);
    }

    @Override
    public void aesCtr(Buffer keys, long nonce, long counter, Buffer data) {
        int rows = Sizes.items(keys, BLOCK);
        int rowBytes = Sizes.part(data, rows, 1);
        BlockCipher aes = new BlockCipher(Math.min(STREAM_CHUNK, rowBytes + BLOCK - 1) / BLOCK);
        for (int row = 0; row < rows; row++) {
            aes.setKey(keys.getLong(row * BLOCK), keys.getLong(row * BLOCK + 8));
            for (int start = 0; start < rowBytes; start += STREAM_CHUNK) {
                int length = Math.min(STREAM_CHUNK, rowBytes - start);
                int blocks = (length + BLOCK - 1) / BLOCK;
                for (int i = 0; i < blocks; i++) {
                    aes.set(i, Long.reverseBytes(nonce + row), Long.reverseBytes(counter + start / BLOCK + i));
                }
                aes.encrypt(blocks);
                aes.xorInto(data.slice(row * rowBytes + start, length));
            }
        }
        aes.wipe();
    }

    @Override
    public void sha256(byte[] prefix, long firstIndex, long indexStep, Buffer messages, Buffer digests) {
        int count = Sizes.items(digests, DIGEST_BYTES);
        int messageBytes = Sizes.part(messages, count, 1);
        Sizes.require(prefix.length == PREFIX_BYTES);
        MessageDigest sha256;
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
        ByteBuffer index = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < count; i++) {
            sha256.update(prefix);
            sha256.update(index.putLong(0, firstIndex + i * indexStep).array());
            sha256.update(messages.item(i, messageBytes).nio());
            byte[] digest = sha256.digest();
            digests.put(i * DIGEST_BYTES, digest);
            Arrays.fill(digest, (byte) 0);
        }
    }

    @Override
    public void hashRows(Buffer key, Buffer rows, long firstIndex, Buffer bits, Buffer out) {
        int count = Sizes.items(rows, BLOCK);
        int blocks = Sizes.part(out, count, BLOCK) / BLOCK;
        Sizes.require(key.size() == BLOCK && count <= 8L * bits.size());
        BlockCipher pi = new BlockCipher(Math.max(1, blocks));
        pi.setKey(key.getLong(0), key.getLong(8));
        for (int i = 0; i < count; i++) {
            pi.set(0, rows.getLong(i * BLOCK), rows.getLong(i * BLOCK + 8));
            pi.encrypt(1);
            long low = pi.low(0);
            long high = pi.high(0);
            for (int j = 0; j < blocks; j++) {
                pi.set(j, low ^ (firstIndex + i), high ^ (2L * j + bit(bits, i)));
            }
            pi.encrypt(blocks);
            for (int j = 0; j < blocks; j++) {
                xorBlock(out, (i * blocks + j) * BLOCK, pi.low(j) ^ low, pi.high(j) ^ high);
            }
        }
        pi.wipe();
    }

    @Override
    public void transpose(Buffer matrix, int rows, Buffer transposed) {
        int rowBytes = Sizes.part(matrix, rows, BLOCK);
        Sizes.require(rows % 128 == 0 && transposed.size() == matrix.size());
        for (int top = 0; top < rows; top += Long.SIZE) {
            for (int left = 0; left < rowBytes; left += Long.BYTES) {
                long[] square = new long[Long.SIZE];
                for (int row = 0; row < square.length; row++) {
                    square[row] = matrix.getLong((top + row) * rowBytes + left);
                }
                transposeSquare(square);
                for (int row = 0; row < square.length; row++) {
                    transposed.putLong((8 * left + row) * (rows / 8) + top / 8, square[row]);
                }
                Arrays.fill(square, 0);
            }
        }
    }

    /** Swaps ever smaller off-diagonal quarters. */
    private static void transposeSquare(long[] rows) {
        long mask = 0xffffffffL;
        for (int size = 32; size > 0; size /= 2, mask ^= mask << size) {
            for (int pair = 0; pair < 32; pair++) {
                int row = pair / size * 2 * size + pair % size;
                long moved = ((rows[row] >>> size) ^ rows[row + size]) & mask;
                rows[row] ^= moved << size;
                rows[row + size] ^= moved;
            }
        }
    }

    @Override
    public void gf128Sums(Buffer matrix, Buffer coefficients, Buffer sums) {
        int rows = Sizes.items(sums, BLOCK);
        int blocks = Sizes.items(coefficients, BLOCK);
        Sizes.require(matrix.size() == (long) rows * coefficients.size());
        for (int row = 0; row < rows; row++) {
            for (int j = 0; j < blocks; j++) {
                addProduct(matrix.item(row * blocks + j, BLOCK), coefficients.item(j, BLOCK), sums.item(row, BLOCK));
            }
        }
    }

    /** Horner's rule over the bits of b, with masks in place of branches. */
    private static void addProduct(Buffer a, Buffer b, Buffer sum) {
        long aLow = a.getLong(0);
        long aHigh = a.getLong(8);
        long low = 0;
        long high = 0;
        for (int half = 8; half >= 0; half -= 8) {
            long multiplier = b.getLong(half);
            for (int i = 0; i < Long.SIZE; i++, multiplier <<= 1) {
                long overflow = high >> 63;
                long selected = multiplier >> 63;
                high = ((high << 1) | (low >>> 63)) ^ (aHigh & selected);
                low = (low << 1) ^ (overflow & 0x87) ^ (aLow & selected);
            }
        }
        xorBlock(sum, 0, low, high);
    }

    @Override
    public void xor(Buffer target, Buffer source) {
        Sizes.require(target.size() == source.size());
        int at = 0;
        for (; at <= target.size() - Long.BYTES; at += Long.BYTES) {
            target.putLong(at, target.getLong(at) ^ source.getLong(at));
        }
        for (; at < target.size(); at++) {
            target.putByte(at, target.getByte(at) ^ source.getByte(at));
        }
    }

    @Override
    public void xorGathered(Buffer target, Buffer source, Buffer indexes) {
        int count = Sizes.items(indexes, Integer.BYTES);
        int itemBytes = Sizes.part(target, count, BLOCK);
        for (int item = 0; item < count; item++) {
            int index = indexes.getInt(item * Integer.BYTES);
            Sizes.require(itemBytes > 0 && index >= 0 && index < source.size() / itemBytes);
            xor(target.item(item, itemBytes), source.item(index, itemBytes));
        }
    }

    @Override
    public void multiplyRows(Buffer matrix, Buffer in, int inRows, Buffer out) {
        Sizes.require(inRows > 0 && inRows % 8 == 0 && inRows <= MAX_MULTIPLIED_ROWS);
        int rowBytes = Sizes.part(in, inRows, BLOCK);
        int outRows = Sizes.items(matrix, inRows / 8);
        Sizes.require(out.size() == (long) outRows * rowBytes);
        for (int bit = 0; bit < outRows * inRows; bit++) {
            if ((matrix.getByte(bit / 8) >>> (bit % 8) & 1) == 1) {
                xor(out.item(bit / inRows, rowBytes), in.item(bit % inRows, rowBytes));
            }
        }
    }

    @Override
    public void hashUnderKeys(Buffer keys, Buffer blocks) {
        PortableBuckets.hashUnderKeys(keys, blocks);
    }

    @Override
    public void solder(Segment segment, int itemBlocks, Buffer slots, Buffer heads, Buffer solders) {
        Sizes.require(itemBlocks > 0);
        int gates = Sizes.items(heads, 3 * itemBlocks * BLOCK);
        Sizes.require(solders.size() == 2 * gates * itemBlocks * BLOCK);
        Sizes.run(segment, new PortableSolder(itemBlocks * BLOCK, slots, heads.cursor(), solders.cursor()));
    }

    @Override
    public void evaluateBuckets(
            Segment segment, int size, Buffer labels, Buffer buckets, Buffer solders, Buffer delta) {
        PortableBuckets.evaluate(segment, size, labels, buckets, solders, delta);
    }

    @Override
    public void xorWhere(Buffer target, Buffer source, Buffer bits, int items) {
        int itemBytes = Sizes.part(target, items, BLOCK);
        boolean oneEach = source.size() == target.size();
        Sizes.require(items <= 8L * bits.size() && (items == 0 || oneEach || source.size() == itemBytes));
        for (int item = 0; item < items; item++) {
            long mask = -bit(bits, item);
            int from = oneEach ? item * itemBytes : 0;
            for (int at = 0; at < itemBytes; at += BLOCK) {
                long low = source.getLong(from + at);
                long high = source.getLong(from + at + 8);
                xorBlock(target, item * itemBytes + at, low & mask, high & mask);
            }
        }
    }

    private static int bit(Buffer bits, int index) {
        return (bits.getByte(index >>> 3) >>> (index & 7)) & 1;
    }

    private static void xorBlock(Buffer target, int offset, long low, long high) {
        target.putLong(offset, target.getLong(offset) ^ low);
        target.putLong(offset + 8, target.getLong(offset + 8) ^ high);
    }
}
