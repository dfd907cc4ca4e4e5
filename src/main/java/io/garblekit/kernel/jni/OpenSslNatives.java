package io.garblekit.kernel.jni;

/**
 * P-256 by the system's OpenSSL, for use once {@link NativeLibrary#OPENSSL} has loaded. A point is uncompressed, or all zeros for the
 * identity, and a scalar is big-endian. Each entry fills its last argument, or returns false if another is not what it should be.
 */
public final class OpenSslNatives {
    public static final int SCALAR_BYTES = 32;

    /** What RFC 9380 expands a message to, for two field elements. */
    public static final int UNIFORM_BYTES = 96;

    /** Raise this when an entry changes, so that an old library is refused. */
    static final int INTERFACE_VERSION = 1;

    private OpenSslNatives() {}

    public static native boolean isOnCurve(byte[] point);

    public static native boolean multiplyGenerator(byte[] scalar, byte[] product);

    public static native boolean multiply(byte[] point, byte[] scalar, byte[] product);

    public static native boolean add(byte[] a, byte[] b, boolean subtracts, byte[] sum);

    public static native boolean mapToCurve(byte[] uniform, byte[] point);

    static native int interfaceVersion();
}
