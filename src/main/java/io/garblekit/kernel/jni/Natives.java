package io.garblekit.kernel.jni;

import io.garblekit.memory.Buffer;
import java.nio.ByteBuffer;

/** The entries of the bridge. Each returns false, and touches nothing outside its buffers, if an argument is wrong. */
final class Natives {
    /** Raise this when an entry changes, so that an old library is refused. */
    static final int INTERFACE_VERSION = 5;

    private Natives() {}

    static native int interfaceVersion();

    static native int features();

    /** Turns an entry's refusal into an exception. */
    static void check(boolean accepted) {
        if (!accepted) {
            throw new IllegalArgumentException(
                    "the kernel refused its buffers' sizes, its gates' operands, or a feature that the processor lacks");
        }
    }

    static native boolean runSegment(
            int features,
            int mode,
            ByteBuffer code,
            Buffer labels,
            Buffer hashKeys,
            long firstGroup,
            Buffer tables,
            int tableOffset);

    static native boolean aesCtr(int features, Buffer keys, long nonce, long counter, Buffer source, Buffer data);

    static native boolean runPlain(int features, ByteBuffer code, Buffer slots);

    static native boolean sha256(
            int features, byte[] prefix, long firstIndex, long indexStep, Buffer messages, Buffer digests);

    static native boolean hashRows(int features, Buffer key, Buffer rows, long firstIndex, Buffer bits, Buffer out);

    static native boolean transpose(int features, Buffer matrix, int rows, Buffer transposed);

    static native boolean gf128Sums(int features, Buffer matrix, Buffer coefficients, Buffer sums);

    static native boolean xor(int features, Buffer target, Buffer source);

    static native boolean xorWhere(int features, Buffer target, Buffer source, Buffer bits, int items);

    static native boolean select(int features, Buffer pair, Buffer bits, int items, Buffer target);

    static native boolean copyBlocks(
            int features, Buffer source, int sourceStep, Buffer target, int targetStep, int count);

    /** Returns zero just if the arguments are sound, and their bytes equal. */
    static native long difference(int features, Buffer first, Buffer second);

    static native boolean xorGathered(int features, Buffer target, Buffer source, Buffer indexes);

    static native boolean multiplyRows(int features, Buffer matrix, Buffer in, int inRows, Buffer out);

    static native boolean hashUnderKeys(int features, Buffer keys, Buffer blocks);

    static native boolean solder(
            int features, ByteBuffer code, int itemBlocks, Buffer slots, Buffer heads, Buffer solders);

    static native boolean evaluateBuckets(
            int features, ByteBuffer code, int size, Buffer labels, Buffer buckets, Buffer solders, Buffer delta);

    static native boolean sumLeaves(
            int features, Buffer seeds, int chunkBits, long firstBlock, Buffer delta, Buffer sums, Buffer rows);

    static native boolean lowestBits(int features, Buffer blocks, Buffer bits);

    static native boolean leakyAnd(
            int features,
            Buffer delta,
            Buffer hashKeys,
            long firstIndex,
            Buffer keys,
            Buffer macs,
            Buffer halves,
            Buffer sums);

    static native boolean trace(
            int features, ByteBuffer code, int copies, Buffer slots, Buffer left, Buffer right, Buffer outputs);

    /** Garbles, or evaluates if Δ is empty. */
    static native boolean runMasked(
            int features,
            ByteBuffer code,
            int copies,
            Buffer slots,
            Buffer left,
            Buffer right,
            Buffer outputs,
            Buffer products,
            Buffer hashKey,
            long firstIndex,
            Buffer delta);
}
