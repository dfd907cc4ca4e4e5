package io.garblekit.protocol.buckets;

import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.common.Limits;
import io.garblekit.security.InvalidInputException;

/** What keeps the sizes of a batch within buffers and numbers. */
public final class BucketLimits {
    private static final long MAX_MESSAGE_BYTES = 3L << 29;

    private BucketLimits() {}

    public static void requireFeasible(CircuitKind shape, CutSizes sizes) {
        requireOneBuffer(2L * sizes.bucket() * shape.inputs().encodedBits() * Buffer.BLOCK, sizes.bucket(), "an input");
        Limits.requireCountable((double) sizes.circuits() * shape.tableBytes());
    }

    /** Refuses what grows with the bucket and with the width of {@code value}, if that does not fit one buffer. */
    public static void requireOneBuffer(long bytes, int bucket, String value) {
        InvalidInputException.unless(
                bytes <= MAX_MESSAGE_BYTES,
                "buckets of " + bucket + " are too large for " + value + " this wide; choose a smaller bucket");
    }
}
