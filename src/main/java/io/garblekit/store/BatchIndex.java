package io.garblekit.store;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A store's {@link SharedBatches}. It keeps records for only so many stores of one peer. It is thread-safe. */
final class BatchIndex {
    /** So that a peer cannot fill the disk by always coming with a new store. */
    static final int MAX_STORES_OF_A_PEER = 16;

    private static final Logger LOG = LoggerFactory.getLogger(BatchIndex.class);

    private final Map<String, SharedBatches> byName = new ConcurrentHashMap<>();
    private final Executor background;

    BatchIndex(Executor background) {
        this.background = background;
    }

    Collection<SharedBatches> all() {
        return byName.values();
    }

    List<SharedBatches> where(Predicate<SharedBatches> test) {
        return all().stream().filter(test).toList();
    }

    List<Batch> batches() {
        return all().stream().flatMap(shared -> shared.batches().stream()).toList();
    }

    List<StoreStatus.Supply> supplies() {
        return new TreeMap<>(byName)
                .values().stream().flatMap(shared -> shared.supplies().stream()).toList();
    }

    /** Adds a batch that was found on the disk. */
    void add(Batch batch) {
        BatchFile.Label label = batch.file().label();
        SharedBatches shared = of(label.binding());
        shared.queue(label.queue()).add(batch);
        shared.noteSeenAt(batch.file().lastUsed());
    }

    /** Returns the batches for a connection, which then calls {@link SharedBatches#enter}. */
    synchronized SharedBatches expectEntry(Binding binding) {
        if (!byName.containsKey(binding.sharingKey())) {
            all().removeIf(SharedBatches::isUnused);
            makeRoomFor(binding);
        }
        return of(binding).expectEntry();
    }

    /** A store that is connected keeps its records. The server's limit on connections bounds how many those are. */
    private void makeRoomFor(Binding newcomer) {
        List<SharedBatches> others = where(other -> other.terms().equals(newcomer.terms()));
        List<SharedBatches> evicted = others.stream()
                .filter(SharedBatches::isVacant)
                .sorted(Comparator.comparing(SharedBatches::lastSeen))
                .limit(Math.max(0, others.size() + 1 - MAX_STORES_OF_A_PEER))
                .toList();
        for (SharedBatches shared : evicted) {
            LOG.info(
                    "Destroying the records for a store of {} that was last seen at {}, to make room for a new one",
                    String.join(" and ", newcomer.peers()),
                    shared.lastSeen());
            shared.destroyBatches();
            all().remove(shared);
        }
    }

    private SharedBatches of(Binding binding) {
        return byName.computeIfAbsent(binding.sharingKey(), unused -> new SharedBatches(binding, background));
    }
}
