package io.garblekit.kernel.jni;

import io.garblekit.memory.Buffer;
import java.nio.ByteBuffer;

/** The entries of bridge.cpp. Each returns false, and touches nothing outside its buffers, if an argument is wrong. */
final class Natives {
    /** Raise this when an entry changes, so that an old library is refused. */
    static final int INTERFACE_VERSION = 3;

    private Natives() {}

    static native int interfaceVersion();

    static native int features();

    static native boolean runSegment(
            int features,
            int mode,
            ByteBuffer code,
            Buffer labels,
            Buffer hashKeys,
            long firstGroup,
            Buffer tables,
            int tableOffset);

    static native boolean aesCtr(int features, Buffer keys, long nonce, long counter, Buffer data);

    static native boolean sha256(
            int features, byte[] prefix, long firstIndex, long indexStep, Buffer messages, Buffer digests);

    static native boolean hashRows(int features, Buffer key, Buffer rows, long firstIndex, Buffer bits, Buffer out);

    static native boolean transpose(int features, Buffer matrix, int rows, Buffer transposed);

    static native boolean gf128Sums(int features, Buffer matrix, Buffer coefficients, Buffer sums);

    static native boolean xor(int features, Buffer target, Buffer source);

    static native boolean xorWhere(int features, Buffer target, Buffer source, Buffer bits, int items);

    static native boolean xorGathered(int features, Buffer target, Buffer source, Buffer indexes);

    static native boolean multiplyRows(int features, Buffer matrix, Buffer in, int inRows, Buffer out);

    static native boolean hashUnderKeys(int features, Buffer keys, Buffer blocks);

    static native boolean solder(
            int features, ByteBuffer code, int itemBlocks, Buffer slots, Buffer heads, Buffer solders);

    static native boolean evaluateBuckets(
            int features, ByteBuffer code, int size, Buffer labels, Buffer buckets, Buffer solders, Buffer delta);
}
