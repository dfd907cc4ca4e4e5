package io.garblekit.store;

import io.garblekit.annotation.Internal;
import io.garblekit.memory.Buffer;
import io.garblekit.preprocessing.StoredRecord;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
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
 * <p>Never restore it from a backup or copy it: a record that is used twice gives away the garbler's input, and only an honest
 * peer would skip it.
 */
public final class Store implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    /** So that a peer cannot fill the disk by always coming with a new store. */
    private static final int MAX_STORES_OF_A_PEER = 16;

    private final StoreFolder folder;
    private final StoreOptions options;
    private final Closeable lock;
    private final Chores chores = new Chores();
    private final Map<String, Standing> standings = new ConcurrentHashMap<>();
    private final Map<String, Pairing> pairings = new ConcurrentHashMap<>();
    private final AtomicLong sequence = new AtomicLong();
    private final AtomicBoolean unlocked = new AtomicBoolean();
    private volatile boolean closed;

    private Store(StoreFolder folder, StoreOptions options, Closeable lock) {
        this.folder = folder;
        this.options = options;
        this.lock = lock;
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
            Closeable lock = StoreLock.take(folder);
            try {
                if (!exists(folder)) {
                    StoreFolder.create(folder, key);
                }
                Store store = new Store(StoreFolder.open(folder, key), options, lock);
                store.tidyUp(store.load());
                store.chores.execute(Sealer::warmUp);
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
        requireExists(folder);
        try {
            Store store = new Store(StoreFolder.open(folder, key), StoreOptions.defaults(), () -> {});
            try {
                Leftovers leftovers = store.load();
                leftovers.useless().forEach(batch -> batch.file().note().wipe());
                return store.status(leftovers.damaged());
            } finally {
                store.wipeNotes();
            }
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

    /** Ends the connections that still use it, and gives back the records that were reserved and not used. If a call
     * does not end, this fails, and the folder stays locked. */
    @Override
    public void close() {
        closed = true;
        pairings.values().forEach(Pairing::endAll);
        pairings.values().forEach(Pairing::awaitVacancy);
        if (unlocked.getAndSet(true)) {
            return;
        }
        try (lock) {
            chores.finish();
            pairings.values().forEach(pairing -> pairing.batches().forEach(Batch::release));
            standings.values().forEach(Standing::release);
        } catch (IOException e) {
            throw StoreException.cannot("unlock", folder.path(), e);
        } finally {
            wipeNotes();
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

    Standing standingOf(String peer) {
        requireOpen();
        return standings.computeIfAbsent(peer, name -> Standing.of(folder, name, options.hangUpLimit()));
    }

    synchronized Pairing pairingFor(Binding binding) {
        requireOpen();
        if (!pairings.containsKey(binding.pairing())) {
            pairings.values().removeIf(Pairing::isUnused);
            long others = pairings.values().stream()
                    .filter(other -> other.terms().equals(binding.terms()))
                    .count();
            if (others >= MAX_STORES_OF_A_PEER) {
                throw new StoreException("there is preprocessing for " + others + " other stores of "
                        + String.join(" and ", binding.peers()) + "; `garblekit store clear` removes it");
            }
        }
        return pairingOf(binding).expectEntry();
    }

    void publish(Pairing pairing, BatchFile.Label label, Buffer note, List<StoredRecord> records, Runnable onProgress) {
        Path path = folder.batchPath(label.sequence());
        Batch batch;
        try {
            batch = new Batch(BatchFile.write(path, folder.key(), label, note, records, onProgress), 0, chores);
        } catch (IOException e) {
            // If only the last sync failed, a restart would find a batch that nothing here could have destroyed.
            StoreFolder.remove(path);
            throw StoreException.cannot("write", path, e);
        }
        pairing.queue(label.queue()).add(batch);
        // Another connection may have caught the peer meanwhile.
        if (isWithACheater(label.binding())) {
            batch.destroy();
        }
    }

    void destroySharedWith(String peer) {
        destroy(pairing -> pairing.isWith(peer));
    }

    /** Also those that were made with another store of a peer, such as one that was replaced after a break-in. */
    void destroyOtherEpochs(Binding binding) {
        List<Batch> old = pairings.values().stream()
                .filter(pairing -> pairing.terms().equals(binding.terms()))
                .flatMap(pairing -> pairing.batches().stream())
                .filter(batch -> !batch.isOf(binding.epoch()))
                .toList();
        if (!old.isEmpty()) {
            old.forEach(Batch::destroy);
            folder.removeFilesEndingIn(Batch.DAMAGED);
            folder.sync();
        }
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
        List<Pairing> chosen = pairings.values().stream().filter(which).toList();
        chosen.forEach(Pairing::endAll);
        try {
            chosen.forEach(Pairing::destroyBatches);
            folder.removeFilesEndingIn(Batch.DAMAGED);
            folder.sync();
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

    private Pairing pairingOf(Binding binding) {
        return pairings.computeIfAbsent(binding.pairing(), unused -> new Pairing(binding, chores));
    }

    /** What a crash or an accident has left. */
    private record Leftovers(List<Batch> useless, List<Path> damaged) {}

    private Leftovers load() throws IOException {
        for (Path file : folder.filesEndingIn(StoreFolder.PEER)) {
            String name = String.valueOf(file.getFileName());
            standingOf(name.substring(0, name.length() - StoreFolder.PEER.length()));
        }
        Leftovers leftovers = new Leftovers(new ArrayList<>(), new ArrayList<>());
        for (Batch batch : readBatches(leftovers.damaged())) {
            BatchFile.Label label = batch.file().label();
            sequence.set(label.sequence());
            if (batch.left() == 0 || isWithACheater(label.binding())) {
                leftovers.useless().add(batch);
            } else {
                pairingOf(label.binding()).queue(label.queue()).add(batch);
            }
        }
        return leftovers;
    }

    /** Oldest first. */
    private List<Batch> readBatches(List<Path> damaged) throws IOException {
        List<Batch> batches = new ArrayList<>();
        for (Path path : folder.filesEndingIn(StoreFolder.BATCH)) {
            try {
                BatchFile file = BatchFile.open(path, folder.key());
                // A copy under another name would hold the same records, with a mark of its own.
                if (!path.equals(folder.batchPath(file.label().sequence()))) {
                    throw new DamageException("it has been renamed");
                }
                batches.add(new Batch(file, file.readMark(), chores));
            } catch (DamageException e) {
                damaged.add(path);
            } catch (IOException e) {
                // While the store is inspected, its owner may remove a spent batch.
                if (Files.exists(path)) {
                    throw e;
                }
            }
        }
        batches.sort(Comparator.comparingLong(batch -> batch.file().label().sequence()));
        return batches;
    }

    /** A note may hold a long-lived secret, such as the Δ of {@code lego}. */
    private void wipeNotes() {
        pairings.values().stream()
                .flatMap(pairing -> pairing.batches().stream())
                .forEach(batch -> batch.file().note().wipe());
    }

    private void tidyUp(Leftovers leftovers) throws IOException {
        folder.removeFilesEndingIn(PrivateFiles.PARTIAL);
        leftovers.useless().forEach(Batch::destroy);
        for (Path path : leftovers.damaged()) {
            LOG.warn("{} is damaged, and will not be used; the other batches are", path);
            Batch.setAside(path);
        }
    }

    private StoreStatus status(List<Path> newlyDamaged) {
        return new StoreStatus(
                new TreeMap<>(pairings)
                        .values().stream()
                                .flatMap(pairing -> pairing.supplies().stream())
                                .toList(),
                new TreeMap<>(standings).values().stream().map(Standing::status).toList(),
                Stream.concat(folder.filesEndingIn(Batch.DAMAGED).stream(), newlyDamaged.stream())
                        .map(path -> String.valueOf(path.getFileName()))
                        .toList());
    }
}
