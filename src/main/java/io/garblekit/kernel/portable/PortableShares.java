package io.garblekit.kernel.portable;

import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Bits;
import io.garblekit.memory.Buffer;
import io.garblekit.memory.Cursor;

/** SoftSpoken OT and leaky triples, a block at a time. */
final class PortableShares implements ShareKernel {
    private static final int BLOCK = Buffer.BLOCK;

    @Override
    public void sumLeaves(Buffer seeds, int chunkBits, long firstBlock, Buffer delta, Buffer sums, Buffer rows) {
        Sizes.require(chunkBits >= 1 && chunkBits <= MAX_CHUNK_BITS && (delta.size() == 0 || delta.size() == BLOCK));
        int rowBytes = Sizes.part(rows, DELTA_BITS, BLOCK);
        int chunks = (DELTA_BITS + chunkBits - 1) / chunkBits;
        int leaves = ((chunks - 1) << chunkBits) + (1 << (DELTA_BITS - (chunks - 1) * chunkBits));
        Sizes.require(seeds.size() == leaves * SEED_BYTES && sums.size() == chunks * rowBytes);

        BlockCipher aes = new BlockCipher(rowBytes / BLOCK);
        Cursor seed = seeds.cursor();
        rows.wipe();
        for (int first = 0; first < DELTA_BITS; first += chunkBits) {
            int bits = Math.min(chunkBits, DELTA_BITS - first);
            Buffer sum = sums.item(first / chunkBits, rowBytes);
            for (int leaf = 0; leaf < 1 << bits; leaf++) {
                expand(aes, seed.next(SEED_BYTES), firstBlock, rowBytes / BLOCK);
                addStream(aes, sum);
                for (int rest = leaf; rest != 0; rest &= rest - 1) {
                    addStream(aes, rows.item(first + Integer.numberOfTrailingZeros(rest), rowBytes));
                }
            }
            for (int row = first; row < first + bits && delta.size() > 0; row++) {
                long mask = -PortableLinear.bit(delta, row);
                for (int at = 0; at < rowBytes; at += BLOCK) {
                    PortableLinear.xorBlock(
                            rows, row * rowBytes + at, sum.getLong(at) & mask, sum.getLong(at + 8) & mask);
                }
            }
        }
        aes.wipe();
    }

    @Override
    public void lowestBits(Buffer blocks, Buffer bits) {
        Sizes.require(bits.size() == Bits.bytesFor(Sizes.items(blocks, BLOCK)));
        Bits.lowestOf(blocks, BLOCK).writeTo(bits);
    }

    @Override
    public void leakyAnd(
            Buffer delta, Buffer hashKeys, long firstIndex, Buffer keys, Buffer macs, Buffer halves, Buffer sums) {
        int count = Sizes.items(sums, LEAKY_STEP * BLOCK) * LEAKY_STEP;
        Sizes.require(delta.size() == BLOCK && hashKeys.size() == 2 * BLOCK && halves.size() == sums.size());
        Sizes.require(keys.size() == 3L * sums.size() && macs.size() == keys.size());
        BlockCipher aes = new BlockCipher(1);
        for (int i = 0; i < count; i++) {
            aes.setKey(hashKeys.getLong(0) ^ (firstIndex + i), hashKeys.getLong(8));
            Block ofKey = aes.hash(Block.at(keys, i));
            Block half =
                    ofKey.xor(aes.hash(Block.at(keys, i).xor(Block.of(delta)))).xor(phi(keys, macs, count + i));
            half.writeTo(halves.item(i, BLOCK));

            aes.setKey(hashKeys.getLong(BLOCK) ^ (firstIndex + i), hashKeys.getLong(BLOCK + 8));
            Block mac = Block.at(macs, i);
            ofKey.xor(aes.hash(mac))
                    .xor(half.and(mac.colourMask()))
                    .xor(phi(keys, macs, 2 * count + i))
                    .writeTo(sums.item(i, BLOCK));
        }
        aes.wipe();
    }

    @Override
    public void trace(Gates gates) {
        PortableMaskedGates.trace(gates);
    }

    @Override
    public void garble(Gates gates, Buffer products, Buffer hashKey, long firstIndex, Buffer delta) {
        Sizes.require(delta.size() == BLOCK);
        PortableMaskedGates.garble(gates, products, hashKey, firstIndex, Block.of(delta));
    }

    @Override
    public void evaluate(Gates gates, Buffer products, Buffer hashKey, long firstIndex) {
        PortableMaskedGates.evaluate(gates, products, hashKey, firstIndex);
    }

    private static void expand(BlockCipher aes, Buffer seed, long firstBlock, int blocks) {
        aes.setKey(seed.getLong(0), seed.getLong(8));
        for (int i = 0; i < blocks; i++) {
            aes.set(i, seed.getLong(BLOCK) ^ (firstBlock + i), seed.getLong(BLOCK + 8));
        }
        aes.encrypt(blocks);
    }

    private static void addStream(BlockCipher aes, Buffer row) {
        for (int i = 0; i < row.size() / BLOCK; i++) {
            PortableLinear.xorBlock(row, i * BLOCK, aes.low(i), aes.high(i));
        }
    }

    /** A fresh share has its holder's bit as the lowest of both its key and its MAC. */
    private static Block phi(Buffer keys, Buffer macs, int index) {
        Block mac = Block.at(macs, index);
        Block sum = Block.at(keys, index).xor(mac);
        return new Block(sum.low() | (mac.low() & 1), sum.high());
    }
}
