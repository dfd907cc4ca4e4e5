package io.garblekit.cli;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.Kernel;
import io.garblekit.memory.Buffer;
import java.util.concurrent.atomic.LongAdder;

/** Counts the AES blocks that a party's calls cannot do without. Key schedules are not counted. */
record CountingKernel(Kernel kernel, LongAdder aesBlocks) implements Kernel {
    private static final int HASHES_TO_GARBLE = 4;
    private static final int HASHES_TO_EVALUATE = 2;

    @Override
    public String name() {
        return kernel.name();
    }

    @Override
    public boolean isNative() {
        return kernel.isNative();
    }

    @Override
    public void garble(Segment segment, Buffer labels, Buffer keys, long firstGroup, Buffer tables, int offset) {
        aesBlocks.add(HASHES_TO_GARBLE * segment.ands() * blocks(keys));
        kernel.garble(segment, labels, keys, firstGroup, tables, offset);
    }

    @Override
    public void evaluate(Segment segment, Buffer labels, Buffer keys, long firstGroup, Buffer tables, int offset) {
        aesBlocks.add(HASHES_TO_EVALUATE * segment.ands() * blocks(keys));
        kernel.evaluate(segment, labels, keys, firstGroup, tables, offset);
    }

    @Override
    public void audit(Segment segment, Buffer labels, Buffer keys, long firstGroup, Buffer tables, int offset) {
        aesBlocks.add(HASHES_TO_GARBLE * segment.ands() * blocks(keys));
        kernel.audit(segment, labels, keys, firstGroup, tables, offset);
    }

    @Override
    public void aesCtr(Buffer keys, long nonce, long counter, Buffer data) {
        aesBlocks.add(blocks(data));
        kernel.aesCtr(keys, nonce, counter, data);
    }

    @Override
    public void hashRows(Buffer key, Buffer rows, long firstIndex, Buffer bits, Buffer out) {
        aesBlocks.add(blocks(rows) + blocks(out));
        kernel.hashRows(key, rows, firstIndex, bits, out);
    }

    @Override
    public void hashUnderKeys(Buffer keys, Buffer blocks) {
        aesBlocks.add(blocks(blocks));
        kernel.hashUnderKeys(keys, blocks);
    }

    @Override
    public void evaluateBuckets(
            Segment segment, int size, Buffer labels, Buffer buckets, Buffer solders, Buffer delta) {
        // Every gate's result meets every authenticator.
        aesBlocks.add(segment.ands() * size * (HASHES_TO_EVALUATE + size - 1));
        kernel.evaluateBuckets(segment, size, labels, buckets, solders, delta);
    }

    @Override
    public void sha256(byte[] prefix, long firstIndex, long indexStep, Buffer messages, Buffer digests) {
        kernel.sha256(prefix, firstIndex, indexStep, messages, digests);
    }

    @Override
    public void transpose(Buffer matrix, int rows, Buffer transposed) {
        kernel.transpose(matrix, rows, transposed);
    }

    @Override
    public void gf128Sums(Buffer matrix, Buffer coefficients, Buffer sums) {
        kernel.gf128Sums(matrix, coefficients, sums);
    }

    @Override
    public void xor(Buffer target, Buffer source) {
        kernel.xor(target, source);
    }

    @Override
    public void xorWhere(Buffer target, Buffer source, Buffer bits, int items) {
        kernel.xorWhere(target, source, bits, items);
    }

    @Override
    public void xorGathered(Buffer target, Buffer source, Buffer indexes) {
        kernel.xorGathered(target, source, indexes);
    }

    @Override
    public void multiplyRows(Buffer matrix, Buffer in, int inRows, Buffer out) {
        kernel.multiplyRows(matrix, in, inRows, out);
    }

    @Override
    public void solder(Segment segment, int itemBlocks, Buffer slots, Buffer heads, Buffer solders) {
        kernel.solder(segment, itemBlocks, slots, heads, solders);
    }

    private static long blocks(Buffer bytes) {
        return bytes.size() / Buffer.BLOCK;
    }
}
