package io.garblekit.bench;

import io.garblekit.circuit.Segment;
import io.garblekit.kernel.CipherKernel;
import io.garblekit.kernel.GateKernel;
import io.garblekit.kernel.Kernel;
import io.garblekit.kernel.LegoKernel;
import io.garblekit.kernel.ShareKernel;
import io.garblekit.memory.Buffer;
import java.util.concurrent.atomic.LongAdder;

/** Counts the AES blocks that a party's calls cannot do without. Key schedules are not counted. */
record CountingKernel(Kernel kernel, LongAdder aesBlocks) implements GateKernel, CipherKernel, LegoKernel, ShareKernel {
    private static final int HASHES_TO_GARBLE = 4;
    private static final int HASHES_TO_EVALUATE = 2;

    Kernel asKernel() {
        return new Kernel(kernel.name(), kernel.isNative(), this, this, kernel.linear(), this, this);
    }

    @Override
    public void run(
            Mode mode, Segment segment, Buffer labels, Buffer keys, long firstGroup, Buffer tables, int offset) {
        aesBlocks.add((mode == Mode.EVALUATE ? HASHES_TO_EVALUATE : HASHES_TO_GARBLE) * segment.ands() * blocks(keys));
        kernel.gates().run(mode, segment, labels, keys, firstGroup, tables, offset);
    }

    @Override
    public void aesCtr(Buffer keys, long nonce, long counter, Buffer source, Buffer data) {
        aesBlocks.add(blocks(data));
        kernel.ciphers().aesCtr(keys, nonce, counter, source, data);
    }

    @Override
    public void runPlain(Segment segment, Buffer slots) {
        kernel.gates().runPlain(segment, slots);
    }

    @Override
    public void hashRows(Buffer key, Buffer rows, long firstIndex, Buffer bits, Buffer out) {
        aesBlocks.add(blocks(rows) + blocks(out));
        kernel.ciphers().hashRows(key, rows, firstIndex, bits, out);
    }

    @Override
    public void hashUnderKeys(Buffer keys, Buffer blocks) {
        aesBlocks.add(blocks(blocks));
        kernel.lego().hashUnderKeys(keys, blocks);
    }

    @Override
    public void evaluateBuckets(
            Segment segment, int size, Buffer labels, Buffer buckets, Buffer solders, Buffer delta) {
        // Every gate's result meets every authenticator.
        aesBlocks.add(segment.ands() * size * (HASHES_TO_EVALUATE + size - 1));
        kernel.lego().evaluateBuckets(segment, size, labels, buckets, solders, delta);
    }

    @Override
    public void sha256(byte[] prefix, long firstIndex, long indexStep, Buffer messages, Buffer digests) {
        kernel.ciphers().sha256(prefix, firstIndex, indexStep, messages, digests);
    }

    @Override
    public void solder(Segment segment, int itemBlocks, Buffer slots, Buffer heads, Buffer solders) {
        kernel.lego().solder(segment, itemBlocks, slots, heads, solders);
    }

    @Override
    public void sumLeaves(Buffer seeds, int chunkBits, long firstBlock, Buffer delta, Buffer sums, Buffer rows) {
        aesBlocks.add(seeds.size() / SEED_BYTES * blocks(rows) / DELTA_BITS);
        kernel.shares().sumLeaves(seeds, chunkBits, firstBlock, delta, sums, rows);
    }

    @Override
    public void leakyAnd(
            Buffer delta, Buffer hashKeys, long firstIndex, Buffer keys, Buffer macs, Buffer halves, Buffer sums) {
        // A triple has three shares, and takes as many hashes.
        aesBlocks.add(blocks(keys));
        kernel.shares().leakyAnd(delta, hashKeys, firstIndex, keys, macs, halves, sums);
    }

    @Override
    public void garble(Gates gates, Buffer products, Buffer hashKey, long firstIndex, Buffer delta) {
        aesBlocks.add(HASHES_TO_GARBLE * blocks(products));
        kernel.shares().garble(gates, products, hashKey, firstIndex, delta);
    }

    @Override
    public void evaluate(Gates gates, Buffer products, Buffer hashKey, long firstIndex) {
        aesBlocks.add(HASHES_TO_EVALUATE * blocks(products));
        kernel.shares().evaluate(gates, products, hashKey, firstIndex);
    }

    @Override
    public void lowestBits(Buffer blocks, Buffer bits) {
        kernel.shares().lowestBits(blocks, bits);
    }

    @Override
    public void trace(Gates gates) {
        kernel.shares().trace(gates);
    }

    private static long blocks(Buffer bytes) {
        return bytes.size() / Buffer.BLOCK;
    }
}
