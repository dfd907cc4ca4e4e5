package io.garblekit.kernel.jni;

import java.nio.ByteBuffer;

/** The entries of bridge.cpp. Each returns false, and touches nothing outside its buffers, if an argument is wrong. */
final class Natives {
    /** Raise this when an entry changes, so that an old library is refused. */
    static final int INTERFACE_VERSION = 1;

    private Natives() {}

    static native int interfaceVersion();

    static native int features();

    static native boolean runSegment(
            int features,
            boolean garbling,
            ByteBuffer code,
            ByteBuffer labels,
            ByteBuffer hashKeys,
            long firstGroup,
            ByteBuffer tables,
            int tableOffset);

    static native boolean aesCtr(int features, ByteBuffer keys, long nonce, long counter, ByteBuffer data);

    static native boolean sha256(
            int features, byte[] prefix, long firstIndex, long indexStep, ByteBuffer messages, ByteBuffer digests);

    static native boolean hashRows(
            int features, ByteBuffer key, ByteBuffer rows, long firstIndex, ByteBuffer bits, ByteBuffer out);

    static native boolean transpose(int features, ByteBuffer matrix, int rows, ByteBuffer transposed);

    static native boolean gf128Sums(int features, ByteBuffer matrix, ByteBuffer coefficients, ByteBuffer sums);

    static native boolean xor(int features, ByteBuffer target, ByteBuffer source);

    static native boolean xorWhere(int features, ByteBuffer target, ByteBuffer source, ByteBuffer bits, int items);
}
