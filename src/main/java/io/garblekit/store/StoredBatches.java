package io.garblekit.store;

import io.garblekit.io.PrivateFiles;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.StoreException;
import io.garblekit.store.peers.PeerAccounts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Writes an open store's new batches, and destroys those that must go. It is thread-safe. */
final class StoredBatches {
    private final StoreFolder folder;
    private final LedgerWriter ledger;
    private final BackgroundTasks background;
    private final BatchIndex index;
    private final PeerAccounts accounts;
    private final AtomicLong sequence;

    StoredBatches(
            StoreFolder folder,
            LedgerWriter ledger,
            BackgroundTasks background,
            BatchIndex index,
            PeerAccounts accounts) {
        this.folder = folder;
        this.ledger = ledger;
        this.background = background;
        this.index = index;
        this.accounts = accounts;
        this.sequence = new AtomicLong(ledger.lastSequence());
    }

    long nextSequence() {
        return sequence.incrementAndGet();
    }

    SpillFile newSpillFile() {
        return new SpillFile(folder.path().resolve(UUID.randomUUID() + PrivateFiles.PARTIAL));
    }

    void requireDisk(long bytes) {
        long free = folder.path().toFile().getUsableSpace();
        if (bytes > free) {
            throw new StoreException(String.format(
                    Locale.ROOT,
                    "this batch needs about %,d MB on the disk of %s, which has %,d MB left; free some, or prepare fewer",
                    bytes / 1_000_000,
                    folder.path(),
                    free / 1_000_000));
        }
    }

    void publish(
            SharedBatches shared, BatchFile.Label label, Buffer note, List<StoredRecord> records, Runnable onProgress) {
        Path path = folder.batchPath(label.sequence());
        Batch batch;
        try {
            batch = new Batch(
                    BatchFile.write(path, folder.key(), label, note, records, onProgress), 0, ledger, background);
        } catch (IOException e) {
            StoreFolder.remove(path);
            throw StoreException.cannot("write", path, e);
        }
        batch.enterInLedger();
        shared.queue(label.queue()).add(batch);
        // Another connection may have caught the peer meanwhile.
        if (accounts.anyHasFailedACheck(label.binding().peers())) {
            batch.destroy();
            commitRemovals();
        }
    }

    /** Afterwards the batches that were destroyed stay so, even if their files come back. */
    void commitRemovals() {
        ledger.commit();
    }

    void destroySharedWith(String peer) {
        destroy(shared -> shared.isWith(peer));
    }

    /** It also destroys those that were made with another store of a peer, such as one that was replaced after a break-in. */
    void destroyOtherEpochs(Binding binding) {
        List<Batch> old = index.where(shared -> shared.terms().equals(binding.terms())).stream()
                .flatMap(shared -> shared.batches().stream())
                .filter(batch -> !batch.isOf(binding.epoch()))
                .toList();
        if (!old.isEmpty()) {
            old.forEach(Batch::destroy);
            folder.removeFilesEndingIn(StoreFolder.DAMAGED);
            commitRemovals();
        }
    }

    /** A damaged file cannot tell whose it is, so it goes too. */
    void destroy(Predicate<SharedBatches> which) {
        List<SharedBatches> chosen = index.where(which);
        chosen.forEach(SharedBatches::endAll);
        try {
            chosen.forEach(SharedBatches::destroyBatches);
            folder.removeFilesEndingIn(StoreFolder.DAMAGED);
            commitRemovals();
        } finally {
            // A peer may have come back meanwhile.
            chosen.forEach(SharedBatches::endAll);
        }
    }
}
