package io.garblekit.protocol.buckets;

import io.garblekit.cutandchoose.CutSizes;
import io.garblekit.memory.Buffer;
import io.garblekit.ot.OtExtension;
import io.garblekit.security.InvalidInputException;

/** What keeps the sizes of a batch within buffers and numbers. */
public final class Limits {
    private static final long MAX_MESSAGE_BYTES = 3L << 29;
    private static final double MAX_BATCH_BYTES = 1e15;
    private static final int OTS_PER_EXTENSION = OtExtension.MAX_BATCH / 8;

    private Limits() {}

    public static void requireFeasible(Shape shape, CutSizes sizes) {
        requireOneBuffer(2L * sizes.bucket() * shape.inputs().encodedBits() * Buffer.BLOCK, sizes.bucket(), "an input");
        if ((double) sizes.circuits() * shape.tableBytes() > MAX_BATCH_BYTES) {
            throw new InvalidInputException(
                    "this batch would take more than a petabyte; use a smaller circuit or fewer executions");
        }
    }

    /** For what grows with the bucket and with the width of {@code value}. */
    public static void requireOneBuffer(long bytes, int bucket, String value) {
        if (bytes > MAX_MESSAGE_BYTES) {
            throw new InvalidInputException(
                    "buckets of " + bucket + " are too large for " + value + " this wide; choose a smaller bucket");
        }
    }

    /** How many things that need so many OTs each have them extended together. */
    public static int perExtension(int transfersEach) {
        return Math.max(1, OTS_PER_EXTENSION / Math.max(1, transfersEach));
    }

    public static int extensions(int things, int transfersEach) {
        return (things - 1) / perExtension(transfersEach) + 1;
    }

    /** What the receiver sends. Each extension adds a block of blinding rows, and the sums of its check. */
    public static long extensionBytes(long transfers, int extensions) {
        return (transfers + extensions * 2L * 128) * Buffer.BLOCK;
    }
}
