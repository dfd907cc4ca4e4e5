package io.garblekit.protocol.common;

import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtension;

/** How a protocol's OTs are cut into calls of the extension, and what those send. */
public final class OtBatches {
    private static final int OTS_PER_EXTENSION = OtExtension.MAX_BATCH / 8;

    private OtBatches() {}

    /** Returns how many things that need so many OTs each have them extended together. */
    public static int perExtension(int transfersEach) {
        return Math.max(1, OTS_PER_EXTENSION / Math.max(1, transfersEach));
    }

    public static int count(int things, int transfersEach) {
        return (things - 1) / perExtension(transfersEach) + 1;
    }

    /** Returns what the receiver sends. Each extension adds a block of blinding rows, and the sums of its check. */
    public static long bytes(long transfers, int extensions) {
        return (transfers + extensions * 2L * 128) * Buffer.BLOCK;
    }
}
