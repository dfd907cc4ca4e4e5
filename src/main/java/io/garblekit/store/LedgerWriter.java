package io.garblekit.store;

import io.garblekit.io.FileErrors;
import io.garblekit.store.peers.PeerRecord;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Collects the changes to an open store's {@link Ledger}, and writes it to the anchor and the folder. It is thread-safe. */
final class LedgerWriter {
    private final List<LedgerFile> files;
    private final String path;

    /** Held during a write, so that changes need not wait for the disk. It is taken before this. */
    private final Object writing = new Object();

    // The lock writing guards these.
    private long generation;
    private long changesWritten;

    // The monitor guards these.
    private final Map<Long, Ledger.Mark> batches = new TreeMap<>();
    private final Map<String, PeerRecord> peers;
    private long lastSequence;
    private long changes;

    /** Starts from the inventory. The files are written in this order. */
    LedgerWriter(List<LedgerFile> files, History history, Inventory inventory) {
        this.files = files;
        this.path = history.path();
        this.generation = history.generation();
        this.peers = new TreeMap<>(inventory.peers());
        this.lastSequence = history.lastSequence();
        inventory.live().forEach(batch -> mark(batch.file().label(), batch.spent()));
        this.changes = history.isExactly(snapshot(generation)) ? 0 : 1;
    }

    synchronized long lastSequence() {
        return lastSequence;
    }

    synchronized void mark(BatchFile.Label label, int spent) {
        batches.put(label.sequence(), new Ledger.Mark(label.id(), spent));
        lastSequence = Math.max(lastSequence, label.sequence());
        changes++;
    }

    synchronized void remove(BatchFile.Label label) {
        if (batches.remove(label.sequence()) != null) {
            changes++;
        }
    }

    synchronized void put(String peer, PeerRecord record) {
        if (!record.equals(peers.put(peer, record))) {
            changes++;
        }
    }

    /** Returns once the disk has every change so far. Threads that call it together share one write. */
    void commit() {
        long wanted = changes();
        synchronized (writing) {
            if (changesWritten < wanted) {
                long included = changes();
                Ledger ledger = snapshot(generation + 1);
                files.forEach(file -> write(file, ledger));
                generation = ledger.generation();
                changesWritten = included;
            }
        }
    }

    private synchronized long changes() {
        return changes;
    }

    private synchronized Ledger snapshot(long ofGeneration) {
        return new Ledger(ofGeneration, path, lastSequence, new TreeMap<>(batches), new TreeMap<>(peers));
    }

    private static void write(LedgerFile file, Ledger ledger) {
        FileErrors.OF_STORE.run("write", file.path(), () -> file.write(ledger));
    }
}
