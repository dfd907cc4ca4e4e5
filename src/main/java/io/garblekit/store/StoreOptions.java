package io.garblekit.store;

import io.garblekit.io.StateDirectory;
import io.garblekit.memory.MemoryBudget;
import io.garblekit.protocol.spi.HangUps;
import io.garblekit.security.InvalidInputException;
import java.nio.file.Path;

/** How a store uses memory, how many hang-ups ban a peer, and where its anchor is. It is immutable. */
public final class StoreOptions {
    private static final long MOST_READ_AHEAD = 256L << 20;

    private final long memory;
    private final long readAhead;
    private final int hangUpLimit;
    private final Path anchors;

    private StoreOptions(long memory, long readAhead, int hangUpLimit, Path anchors) {
        InvalidInputException.unless(
                memory >= 0 && readAhead >= 0 && hangUpLimit >= 1,
                "a store's memory cannot be negative, and its limit of hang-ups is at least 1");
        this.memory = memory;
        this.readAhead = readAhead;
        this.hangUpLimit = hangUpLimit;
        this.anchors = anchors;
    }

    /** Returns a third of the JVM's free off-heap memory, a sixteenth of it (up to 256 MiB) for reading ahead, and a million hang-ups. */
    public static StoreOptions defaults() {
        long room = Math.max(0, MemoryBudget.OFF_HEAP.room());
        return new StoreOptions(
                room / 3,
                Math.min(MOST_READ_AHEAD, room / 16),
                HangUps.DEFAULT_LIMIT,
                StateDirectory.path().resolve("stores"));
    }

    /** Sets how much of a batch that is being made stays in memory. The rest waits on the disk. */
    public StoreOptions withMemory(long bytes) {
        return new StoreOptions(bytes, readAhead, hangUpLimit, anchors);
    }

    /** Sets how much of a job's next records is kept decrypted in memory, for each connected peer. */
    public StoreOptions withReadAhead(long bytes) {
        return new StoreOptions(memory, bytes, hangUpLimit, anchors);
    }

    /** Sets how often a peer may hang up after seeing a challenge before it is banned. */
    public StoreOptions withHangUpLimit(int count) {
        return new StoreOptions(memory, readAhead, count, anchors);
    }

    /**
     * Sets the folder that keeps each store's anchor, which is {@code stores} in the user's state directory by default. Choose
     * one on another volume than the store, and use the same one every time.
     */
    public StoreOptions withAnchors(Path folder) {
        return new StoreOptions(memory, readAhead, hangUpLimit, folder);
    }

    Path anchors() {
        return anchors;
    }

    long memory() {
        return memory;
    }

    long readAhead() {
        return readAhead;
    }

    int hangUpLimit() {
        return hangUpLimit;
    }
}
