package io.garblekit.protocol;

import io.garblekit.annotation.Internal;
import io.garblekit.channel.Channel;
import io.garblekit.preprocessing.RecordStore;

/** Refuses work that cannot fit. The pool keeps what earlier work has used, which the JVM counts as taken, so only more is asked for. */
@Internal
public final class WorkingMemory {
    /** The pool rounds large buffers up by as much as a quarter. */
    private static final double ROUNDING = 1.25;

    /** What may wait unread on all the tasks' substreams of one connection. */
    public static final long UNREAD_BYTES = 2L * Channel.UNREAD_BYTES * Workers.MAX_THREADS + Channel.OVERDRAFT_BYTES;

    private final RecordStore store;
    private long granted;

    public WorkingMemory(RecordStore store) {
        this.store = store;
    }

    public static long inPool(long bufferBytes) {
        return (long) (ROUNDING * (double) bufferBytes);
    }

    /** What a connection keeps of the messages that are under way, out of so much traffic. */
    public static long underWay(long traffic) {
        return Math.min(UNREAD_BYTES, traffic);
    }

    /** For so many bytes of pooled buffers, together with so many of new records. */
    public void require(long workingBytes, long recordBytes) {
        long more = Math.max(0, workingBytes - granted);
        if (more + recordBytes > 0) {
            store.requireRoom(recordBytes, more);
        }
        granted = Math.max(granted, workingBytes);
    }
}
