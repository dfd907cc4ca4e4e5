package io.garblekit.store;

import static java.util.Objects.requireNonNull;

import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decrypts a queue's next records into memory in the background. Whatever it lacks is read from the disk when it is due. */
final class ReadAhead {
    private static final int PIECE = 256 * 1024;

    private record Place(Batch batch, int index) {
        long length() {
            return batch.file().label().lengths()[index];
        }
    }

    private final Supplier<List<Batch>> queue;
    private final long limit;
    private final Executor background;
    private final MemoryStore memory = new MemoryStore();
    private final Buffer piece = Buffer.allocate(PIECE);

    // The monitor guards these.
    private final Map<Place, StoredRecord> copies = new HashMap<>();
    private long held;
    private boolean hasAll;
    private boolean reading;
    private boolean closed;

    ReadAhead(Supplier<List<Batch>> queue, long limit, Executor background) {
        this.queue = queue;
        this.limit = limit;
        this.background = background;
    }

    synchronized @Nullable StoredRecord take(Batch batch, int index) {
        StoredRecord copy = copies.remove(new Place(batch, index));
        held -= copy == null ? 0 : RecordStore.footprint(copy.length());
        return copy;
    }

    /** Waits until half is gone, so that most executions have the processor to themselves. */
    synchronized void topUp() {
        if (!hasAll && !reading && !closed && held <= limit / 2) {
            reading = true;
            hasAll = true;
            background.execute(this::fill);
        }
    }

    synchronized void onBatchAdded() {
        hasAll = false;
        topUp();
    }

    /** Nothing that was taken may still be in use. */
    synchronized void close() {
        closed = true;
        if (!reading) {
            memory.close();
        }
    }

    private void fill() {
        try {
            for (Batch batch : queue.get()) {
                for (int index = batch.next();
                        index < batch.file().count();
                        index = Math.max(index + 1, batch.next())) {
                    if (!load(new Place(batch, index))) {
                        return;
                    }
                }
            }
        } catch (IOException foundAgainWhenDue) {
            // Dropping the batch now would put this party out of step with its peer.
            noteGap();
        } finally {
            finish();
        }
    }

    /** Returns whether to go on. */
    private boolean load(Place place) throws IOException {
        long footprint = RecordStore.footprint(place.length());
        synchronized (this) {
            if (copies.containsKey(place)) {
                return true;
            } else if (closed || held + footprint > limit) {
                hasAll = false;
                return false;
            }
        }
        StoredRecord copy = memory.create(place.length());
        try {
            for (long at = 0; at < copy.length(); at += PIECE) {
                Buffer part = piece.slice(0, (int) Math.min(PIECE, copy.length() - at));
                place.batch().file().read(place.index(), at, part);
                copy.write(at, part);
            }
        } catch (IOException e) {
            copy.close();
            throw e;
        }
        synchronized (this) {
            copies.put(place, copy);
            held += footprint;
        }
        return true;
    }

    private synchronized void noteGap() {
        hasAll = false;
    }

    /** Drops the copies that came too late. */
    private synchronized void finish() {
        reading = false;
        piece.wipe();
        for (Place place : List.copyOf(copies.keySet())) {
            if (place.index() < place.batch().next()) {
                requireNonNull(take(place.batch(), place.index())).close();
            }
        }
        if (closed) {
            memory.close();
        }
    }
}
