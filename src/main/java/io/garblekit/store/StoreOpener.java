package io.garblekit.store;

import io.garblekit.io.PrivateFiles;
import io.garblekit.io.StateDirectory;
import io.garblekit.security.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a folder into an open {@link Store}, unless it may be a copy whose records have been spent elsewhere. */
final class StoreOpener {
    private static final Logger LOG = LoggerFactory.getLogger(StoreOpener.class);

    /** What a store starts from. Whoever gets it must close the locks. */
    record Opened(
            StoreFolder folder, StoreOptions options, LedgerWriter ledger, Inventory inventory, Closeable locks) {}

    private final StoreFolder folder;
    private final StoreOptions options;
    private final LedgerFile anchor;

    StoreOpener(Path path, StoreKey key, StoreOptions options) throws IOException {
        this.folder = StoreFolder.open(path, key);
        this.options = options;
        this.anchor = folder.anchorIn(options.anchors());
    }

    /** The store takes over the folder's lock. With {@code adopting} the operator vouches that no other copy lives. */
    Opened open(StoreLock lock, boolean adopting) throws IOException {
        Optional<StoreLock> anchorLock = lockAnchor();
        try {
            History history = History.read(folder, anchor);
            if (!history.isComplete() && !adopting) {
                throw new StoreException(describeDoubt());
            }
            if (history.isRestored()) {
                LOG.warn("The store {} has been restored; what it had spent since stays spent", folder.path());
            }
            List<LedgerFile> ledgers =
                    anchorLock.isPresent() ? List.of(anchor, folder.ledger()) : List.of(folder.ledger());
            Inventory inventory = Inventory.read(folder, history);
            LedgerWriter ledger = writeBack(inventory, new LedgerWriter(ledgers, history, inventory));
            return new Opened(folder, options, ledger, inventory, both(lock, anchorLock));
        } catch (IOException | RuntimeException e) {
            both(() -> {}, anchorLock).close();
            throw e;
        }
    }

    /** Changes nothing and takes no lock. */
    Opened inspect() throws IOException {
        History history = History.read(folder, anchor);
        if (!history.isComplete()) {
            LOG.warn("{}", describeDoubt());
        }
        Inventory inventory = Inventory.read(folder, history);
        return new Opened(folder, options, new LedgerWriter(List.of(), history, inventory), inventory, () -> {});
    }

    /**
     * If the folder may be a copy, makes it an empty store of its own, with the bans and budgets that are known. Its new id
     * keeps it from disturbing the original. The caller has the folder's lock.
     */
    void separateIfInDoubt() throws IOException {
        History history = History.read(folder, anchor);
        if (!history.isComplete()) {
            Inventory emptied = Inventory.read(folder, history).withoutBatches();
            writeBack(emptied, new LedgerWriter(List.of(folder.ledger()), history, emptied));
            folder.replaceId();
        }
    }

    StoreFolder folder() {
        return folder;
    }

    private LedgerWriter writeBack(Inventory inventory, LedgerWriter ledger) throws IOException {
        try {
            inventory.applyTo(folder);
            OperatorRequests.removeAll(folder);
            ledger.commit();
            folder.updateHeader();
            return ledger;
        } catch (IOException | RuntimeException e) {
            inventory.wipeNotes();
            throw e;
        }
    }

    /** A store is safe without an anchor, but an anchor that fell behind could vouch for an old copy. */
    private Optional<StoreLock> lockAnchor() throws IOException {
        try {
            PrivateFiles.createFolder(anchor.folder());
            return Optional.of(
                    StoreLock.tryTake(anchor.folder())
                            .orElseThrow(
                                    () -> new StoreException(
                                            "the store " + folder.path()
                                                    + " has a copy that is open now; use one of them, and run `garblekit store clear` on the other")));
        } catch (IOException e) {
            if (anchor.exists()) {
                throw StoreException.cannot("use the store's anchor", anchor.folder(), e);
            }
            LOG.warn(
                    "The store {} has no anchor, and would be refused after a restore. Set {} to a writable folder: {}",
                    folder.path(),
                    StateDirectory.VARIABLE,
                    StoreException.cannot("create", anchor.folder(), e).getMessage());
            return Optional.empty();
        }
    }

    private String describeDoubt() {
        return ("the store %1$s has been copied or restored, so its records may have been used already."
                        + " If it was only moved, and no other copy of it lives, run `garblekit store adopt %1$s`."
                        + " Otherwise `garblekit store clear %1$s` destroys its records, and keeps its bans and budgets")
                .formatted(folder.path());
    }

    private static Closeable both(Closeable first, Optional<StoreLock> second) {
        return () -> {
            try (first) {
                if (second.isPresent()) {
                    second.get().close();
                }
            }
        };
    }
}
