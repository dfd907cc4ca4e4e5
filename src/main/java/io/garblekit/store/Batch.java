package io.garblekit.store;

import io.garblekit.concurrent.Resources;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.BoundedRecord;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How far a batch on the disk is spent. Its records go out in order, and only once the marks of its file and the ledger cover them. */
final class Batch {

    private static final Logger LOG = LoggerFactory.getLogger(Batch.class);
    private static final long LEAST_RECLAIMED = 1L << 20;
    private static final long MOST_UNRECLAIMED = 1L << 30;
    private static final Duration LULL = Duration.ofMillis(500);

    private final BatchFile file;
    private final LedgerWriter ledger;
    private final BackgroundTasks background;
    /** Held while the file changes, so that spending need not wait for the disk. It is taken before this. */
    private final Object writing = new Object();

    private volatile int marked;
    private volatile boolean gone;

    // The monitor guards these.
    private final BitSet beingRead = new BitSet();
    private int next;
    private int reclaimed;
    private boolean awaitingLull;

    Batch(BatchFile file, int marked, LedgerWriter ledger, BackgroundTasks background) {
        this.file = file;
        this.ledger = ledger;
        this.background = background;
        this.marked = marked;
        this.next = marked;
        this.reclaimed = marked;
    }

    BatchFile file() {
        return file;
    }

    /** Lists a new batch, which counts as spent until the ledger lists it. */
    void enterInLedger() {
        ledger.mark(file.label(), 0);
        Resources.runOrUndo(ledger::commit, this::destroy);
    }

    synchronized int next() {
        return next;
    }

    synchronized int left() {
        return gone ? 0 : file.count() - next;
    }

    boolean isOf(String epoch) {
        return file.label().binding().epoch().equals(epoch);
    }

    /** Returns whether it is gone with records unspent. */
    synchronized boolean isLost() {
        return gone && next < file.count();
    }

    /** Returns how many more can be spent without waiting for the disk. */
    synchronized int reserved() {
        return gone ? 0 : marked - next;
    }

    /** Marks the records before {@code end} as spent on the disk, if they are not. */
    void reserve(int end) {
        if (end > marked) {
            synchronized (writing) {
                if (end > marked && !gone) {
                    writeMark(end);
                    ledger.commit();
                    marked = end;
                }
            }
        }
    }

    /** Ends it in order, after which nothing is spent. What was reserved and not used is good again, and spent room is freed. */
    void release() {
        synchronized (writing) {
            if (reserved() > 0) {
                marked = next();
                writeMark(marked);
            }
            reclaimBefore(next());
        }
    }

    /** Returns the next record, which is read from the file unless there is a copy in memory. */
    StoredRecord spend(@Nullable StoredRecord copy) {
        int index;
        synchronized (this) {
            if (reserved() == 0) {
                throw new StoreException(file.path() + " was removed or damaged while it was in use");
            }
            index = next++;
            beingRead.set(index, copy == null);
        }
        reclaimLater();
        return copy == null ? new OnDisk(index) : copy;
    }

    /** Skips forward to this record. It never goes back. */
    void skipTo(int position) {
        reserve(position);
        synchronized (this) {
            next = Math.max(next, position);
        }
        reclaimLater();
    }

    void destroy() {
        synchronized (writing) {
            giveUp();
            StoreFolder.remove(file.path());
        }
    }

    private void giveUp() {
        gone = true;
        file.note().wipe();
        ledger.remove(file.label());
    }

    private void writeMark(int spent) {
        try {
            file.writeMark(spent);
            ledger.mark(file.label(), spent);
        } catch (IOException e) {
            throw failure("write", e);
        }
    }

    /** Freeing pages takes a processor and holds up the marks' syncs, so it waits for a lull, unless much has piled up. */
    private synchronized void reclaimLater() {
        int from = firstNeeded();
        long spare = file.bytesFrom(reclaimed) - file.bytesFrom(from);
        if ((from == file.count() && reclaimed < from) || spare >= MOST_UNRECLAIMED) {
            reclaimed = from;
            background.execute(() -> reclaimBefore(from));
        } else if (spare >= LEAST_RECLAIMED && !awaitingLull) {
            awaitingLull = true;
            background.executeAfter(LULL, () -> reclaimUnlessBusy(from));
        }
    }

    private void reclaimUnlessBusy(int earlier) {
        synchronized (this) {
            awaitingLull = false;
            if (firstNeeded() != earlier) {
                reclaimLater();
                return;
            }
            reclaimed = earlier;
        }
        reclaimBefore(earlier);
    }

    private synchronized int firstNeeded() {
        int oldest = beingRead.nextSetBit(reclaimed);
        return oldest < 0 ? next : oldest;
    }

    private void reclaimBefore(int record) {
        try {
            if (record == file.count()) {
                destroy();
            } else {
                file.dropRecordsBefore(record);
            }
        } catch (IOException | StoreException e) {
            if (!gone) {
                LOG.warn("Cannot give back the room of spent records in {}: {}", file.path(), e.getMessage());
            }
        }
    }

    private StoreException failure(String action, IOException cause) {
        if (!(cause instanceof DamageException) && Files.exists(file.path())) {
            return StoreException.cannot(action, file.path(), cause);
        }
        synchronized (writing) {
            giveUp();
            try {
                StoreFolder.setAside(file.path());
            } catch (IOException e) {
                cause.addSuppressed(e);
            }
        }
        return new StoreException(
                file.path() + " is damaged or missing, and will not be used again; run again to use the other batches",
                cause);
    }

    private final class OnDisk extends BoundedRecord {
        private final int index;

        OnDisk(int index) {
            super(file.label().lengths()[index]);
            this.index = index;
        }

        @Override
        protected void copy(long offset, Buffer target, boolean writing) {
            if (writing) {
                throw new UnsupportedOperationException("a published record cannot change");
            }
            try {
                file.read(index, offset, target);
            } catch (IOException e) {
                throw failure("read", e);
            }
        }

        @Override
        protected void free() {
            synchronized (Batch.this) {
                beingRead.clear(index);
            }
            reclaimLater();
        }
    }
}
