package io.garblekit.kernel.jni;

import java.nio.ByteBuffer;

/** The entries of the libOTe adapter. Those that move an extension on return its state: the size of a message to send, or one of these. */
final class LibOteNatives {
    /** Raise this when an entry changes, so that an old library is refused. */
    static final int INTERFACE_VERSION = 1;

    static final int MOST_AT_ONCE = 1 << 22;

    static final int WAITING = 0;
    static final int DONE = -1;
    static final int REJECTED = -2;
    static final int NO_MEMORY = -3;
    static final int MISUSED = -4;

    private LibOteNatives() {}

    static native int interfaceVersion();

    static native long newSoftSpoken(boolean sends, ByteBuffer seed);

    static native long newSilent(boolean sends, ByteBuffer seed, int count);

    static native int baseOts(long handle);

    static native int sampleBaseChoices(long handle, ByteBuffer choices);

    static native int setBaseOts(long handle, ByteBuffer keys, ByteBuffer delta);

    static native int start(long handle, int count, ByteBuffer choices);

    static native int take(long handle, ByteBuffer message);

    static native int announce(long handle, int size);

    static native int feed(long handle, ByteBuffer message);

    static native int finish(long handle, ByteBuffer rows, ByteBuffer choices);

    /** Returns false if it had to leave the memory, since libOTe was still using it. */
    static native boolean free(long handle);
}
