package io.garblekit.store;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder that keeps one party's preprocessing across restarts, and what it holds against its peers. Give it to any number of
 * parties with {@code PartyOptions.withStore}, and close it after them. Thread-safe.
 *
 * <p>A record that is used twice gives away the garbler's input, so a store notices when it has been restored or copied. It
 * then catches up from its anchor outside the folder, or refuses to open until {@link StoreMaintenance} adopts or clears it.
 */
public final class Store implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    private final StoreFolder folder;
    private final StoreOptions options;
    private final LedgerWriter ledger;
    private final Closeable locks;
    private final Chores chores = new Chores();
    private final Map<String, Standing> standings = new ConcurrentHashMap<>();
    private final Pairings pairings = new Pairings(chores);
    private final AtomicLong sequence;
    private final AtomicBoolean unlocked = new AtomicBoolean();
    private volatile boolean closed;

    Store(StoreFolder folder, StoreOptions options, LedgerWriter ledger, Inventory inventory, Closeable locks) {
        this.folder = folder;
        this.options = options;
        this.ledger = ledger;
        this.locks = locks;
        this.sequence = new AtomicLong(ledger.lastSequence());
        inventory.peers().forEach((name, conduct) -> standings.put(name, newStanding(name, conduct)));
        inventory.live().forEach(batch -> pairings.add(new Batch(batch.file(), batch.spent(), ledger, chores)));
    }

    public static boolean exists(Path folder) {
        return StoreFolder.exists(folder);
    }

    @Internal
    public static void requireExists(Path folder) {
        if (!exists(folder)) {
            throw new StoreException("there is no store in " + folder + "; check the path, or preprocess first");
        }
    }

    /** Refuses a folder that holds anything else, and otherwise makes it, for its owner only. */
    @Internal
    public static void prepareFolder(Path folder) {
        try {
            StoreFolder.prepare(folder);
        } catch (IOException e) {
            throw StoreException.cannot("create the store", folder, e);
        }
    }

    /** Refuses a folder that holds no store, since starting afresh would forget all bans. */
    public static Store open(Path folder, StoreKey key) {
        return open(folder, key, StoreOptions.defaults());
    }

    public static Store open(Path folder, StoreKey key, StoreOptions options) {
        requireExists(folder);
        return openOrCreate(folder, key, options);
    }

    public static Store openOrCreate(Path folder, StoreKey key) {
        return openOrCreate(folder, key, StoreOptions.defaults());
    }

    public static Store openOrCreate(Path folder, StoreKey key, StoreOptions options) {
        try {
            if (!exists(folder)) {
                prepareFolder(folder);
            }
            StoreLock lock = StoreLock.take(folder);
            try {
                if (!exists(folder)) {
                    StoreFolder.create(folder, key);
                }
                Store store = new StoreOpener(folder, key, options).open(lock, false);
                store.chores.execute(Sealer::warmUp);
                store.answerOperatorLater();
                return store;
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw StoreException.cannot("open the store", folder, e);
        }
    }

    /** Changes nothing and takes no lock. Of a store that is open, it counts reserved records as spent, and open challenges as hang-ups. */
    public static StoreStatus inspect(Path folder, StoreKey key) {
        return inspect(folder, key, StoreOptions.defaults());
    }

    /** The same, for a store whose anchor is where these options say. */
    public static StoreStatus inspect(Path folder, StoreKey key, StoreOptions options) {
        requireExists(folder);
        try {
            return new StoreOpener(folder, key, options).inspect();
        } catch (IOException e) {
            throw StoreException.cannot("read the store", folder, e);
        }
    }

    /** Random and public. Peers bind their halves of the records to it. */
    public String id() {
        return folder.id();
    }

    public StoreStatus status() {
        return status(List.of());
    }

    /** Lifts a peer's ban and forgets its hang-ups. What a failed check destroyed stays destroyed. */
    public void lift(String peer) {
        Standing standing = requireKnown(peer);
        if (standing.hasFailedACheck()) {
            destroySharedWith(peer);
        }
        standing.lift();
    }

    /** Destroys all preprocessing, and ends the connections that use it. Bans, hang-ups and budgets stay. */
    public void clear() {
        requireOpen();
        destroy(pairing -> true);
    }

    /** The same for one peer. */
    public void clear(String peer) {
        requireKnown(peer);
        destroySharedWith(peer);
    }

    @Internal
    public KeyOrigin keyOrigin() {
        return folder.keyOrigin();
    }

    @Internal
    public boolean isUnder(StoreKey key) {
        return folder.isUnder(key);
    }

    /**
     * Destroys all preprocessing, and puts what stays under another key, which {@code saveKey} makes durable. Once the old key
     * is gone, the removed batches cannot be read from an image of the disk. No party may be using the store.
     */
    @Internal
    public void replaceKey(StoreKey replacement, Runnable saveKey) {
        clear();
        try {
            folder.replaceKey(replacement, saveKey);
        } catch (IOException e) {
            throw StoreException.cannot("replace the key of", folder.path(), e);
        }
        standings.values().forEach(Standing::recreateFile);
    }

    /**
     * Ends the connections that still use it, and gives back the records that were reserved and not used. If a call does not
     * end, this fails, and the folder stays locked.
     */
    @Override
    public void close() {
        closed = true;
        pairings.all().forEach(Pairing::endAll);
        pairings.all().forEach(Pairing::awaitVacancy);
        if (unlocked.getAndSet(true)) {
            return;
        }
        try (locks) {
            chores.finish();
            pairings.batches().forEach(Batch::release);
            standings.values().forEach(Standing::release);
            ledger.commit();
        } catch (IOException e) {
            throw StoreException.cannot("unlock", folder.path(), e);
        } finally {
            // A note may hold a long-lived secret, such as the Δ of lego.
            pairings.batches().forEach(batch -> batch.file().note().wipe());
        }
    }

    StoreFolder folder() {
        return folder;
    }

    StoreOptions options() {
        return options;
    }

    long nextSequence() {
        return sequence.incrementAndGet();
    }

    void requireOpen() {
        if (closed) {
            throw new StoreException("the store " + folder.path() + " is closed");
        }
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

    /** A peer's file is made at first sight of the peer, so that a full disk can never keep a ban from being written. */
    Standing standingOf(String peer) {
        requireOpen();
        return standings.computeIfAbsent(peer, name -> {
            Standing standing = newStanding(name, Conduct.CLEAN);
            standing.recreateFile();
            return standing;
        });
    }

    synchronized Pairing pairingFor(Binding binding) {
        requireOpen();
        return pairings.expectEntry(binding);
    }

    void publish(Pairing pairing, BatchFile.Label label, Buffer note, List<StoredRecord> records, Runnable onProgress) {
        Path path = folder.batchPath(label.sequence());
        Batch batch;
        try {
            batch = new Batch(BatchFile.write(path, folder.key(), label, note, records, onProgress), 0, ledger, chores);
        } catch (IOException e) {
            StoreFolder.remove(path);
            throw StoreException.cannot("write", path, e);
        }
        batch.enterInLedger();
        pairing.queue(label.queue()).add(batch);
        // Another connection may have caught the peer meanwhile.
        if (isWithACheater(label.binding())) {
            batch.destroy();
            commitRemovals();
        }
    }

    /** Afterwards the batches that were destroyed stay so, even if their files come back. */
    void commitRemovals() {
        ledger.commit();
    }

    void destroySharedWith(String peer) {
        destroy(pairing -> pairing.isWith(peer));
    }

    /** Also those that were made with another store of a peer, such as one that was replaced after a break-in. */
    void destroyOtherEpochs(Binding binding) {
        List<Batch> old = pairings.where(pairing -> pairing.terms().equals(binding.terms())).stream()
                .flatMap(pairing -> pairing.batches().stream())
                .filter(batch -> !batch.isOf(binding.epoch()))
                .toList();
        if (!old.isEmpty()) {
            old.forEach(Batch::destroy);
            folder.removeFilesEndingIn(Batch.DAMAGED);
            commitRemovals();
        }
    }

    StoreStatus status(List<Path> newlyDamaged) {
        return new StoreStatus(
                pairings.supplies(),
                new TreeMap<>(standings).values().stream().map(Standing::status).toList(),
                Stream.concat(folder.filesEndingIn(Batch.DAMAGED).stream(), newlyDamaged.stream())
                        .map(path -> String.valueOf(path.getFileName()))
                        .toList());
    }

    private Standing newStanding(String name, Conduct conduct) {
        return new Standing(new PeerFile(folder, name), conduct, ledger, options.hangUpLimit());
    }

    private void answerOperatorLater() {
        chores.executeAfter(OperatorRequests.INTERVAL, () -> {
            try {
                OperatorRequests.answerAll(this);
            } catch (StoreException e) {
                LOG.debug("Cannot look for an operator's requests: {}", e.getMessage());
            } finally {
                answerOperatorLater();
            }
        });
    }

    private Standing requireKnown(String peer) {
        requireOpen();
        Standing standing = standings.get(peer);
        if (standing == null) {
            throw new InvalidInputException(
                    "the store does not know '" + peer + "'; it knows " + new TreeSet<>(standings.keySet()));
        }
        return standing;
    }

    /** A damaged file cannot tell whose it is, so it goes too. */
    private void destroy(Predicate<Pairing> which) {
        List<Pairing> chosen = pairings.where(which);
        chosen.forEach(Pairing::endAll);
        try {
            chosen.forEach(Pairing::destroyBatches);
            folder.removeFilesEndingIn(Batch.DAMAGED);
            commitRemovals();
        } finally {
            // A peer may have come back meanwhile.
            chosen.forEach(Pairing::endAll);
        }
    }

    private boolean isWithACheater(Binding binding) {
        return binding.peers().stream()
                .map(standings::get)
                .filter(Objects::nonNull)
                .anyMatch(Standing::hasFailedACheck);
    }
}
