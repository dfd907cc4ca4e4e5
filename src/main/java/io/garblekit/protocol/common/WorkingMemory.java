package io.garblekit.protocol.common;

import io.garblekit.channel.Channel;
import io.garblekit.protocol.spi.Workers;

/** What the estimates of all protocols have in common. */
public final class WorkingMemory {
    /** The pool rounds large buffers up by as much as a quarter. */
    private static final double ROUNDING = 1.25;

    /** What may wait unread on all the tasks' substreams of one connection. */
    public static final long UNREAD_BYTES = 2L * Channel.UNREAD_BYTES * Workers.MAX_THREADS + Channel.OVERDRAFT_BYTES;

    private WorkingMemory() {}

    public static long inPool(long bufferBytes) {
        return (long) (ROUNDING * (double) bufferBytes);
    }

    /** Returns what a connection keeps of the messages that are under way, out of so much traffic. */
    public static long underWay(long traffic) {
        return Math.min(UNREAD_BYTES, traffic);
    }
}
