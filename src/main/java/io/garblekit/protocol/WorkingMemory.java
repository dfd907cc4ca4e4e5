package io.garblekit.protocol;

import io.garblekit.channel.Channel;
import io.garblekit.preprocessing.RecordStore;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;

/** Refuses a circuit whose streaming cannot fit. It asks once for each: later runs reuse memory that the JVM counts as taken. */
public final class WorkingMemory {
    /** The pool rounds large buffers up by as much as a quarter. */
    public static final double ROUNDING = 1.25;

    /** What may wait unread on all the tasks' substreams of one connection. */
    public static final long UNREAD_BYTES = 2L * Channel.UNREAD_BYTES * Workers.MAX_THREADS;

    private final RecordStore store;
    private final Set<String> fitting = new HashSet<>();

    public WorkingMemory(RecordStore store) {
        this.store = store;
    }

    public void require(Computation computation, LongSupplier bytes) {
        if (!fitting.contains(computation.digest())) {
            store.requireRoom(bytes.getAsLong());
            fitting.add(computation.digest());
        }
    }
}
