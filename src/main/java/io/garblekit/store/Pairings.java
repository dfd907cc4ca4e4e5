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

/** A store's {@link Pairing}s. It keeps records for only so many stores of one peer. Thread-safe. */
final class Pairings {
    /** So that a peer cannot fill the disk by always coming with a new store. */
    static final int MAX_STORES_OF_A_PEER = 16;

    private static final Logger LOG = LoggerFactory.getLogger(Pairings.class);

    private final Map<String, Pairing> byName = new ConcurrentHashMap<>();
    private final Executor chores;

    Pairings(Executor chores) {
        this.chores = chores;
    }

    Collection<Pairing> all() {
        return byName.values();
    }

    List<Pairing> where(Predicate<Pairing> test) {
        return all().stream().filter(test).toList();
    }

    List<Batch> batches() {
        return all().stream().flatMap(pairing -> pairing.batches().stream()).toList();
    }

    List<StoreStatus.Supply> supplies() {
        return new TreeMap<>(byName)
                .values().stream()
                        .flatMap(pairing -> pairing.supplies().stream())
                        .toList();
    }

    /** For a batch that was found on the disk. */
    void add(Batch batch) {
        BatchFile.Label label = batch.file().label();
        Pairing pairing = of(label.binding());
        pairing.queue(label.queue()).add(batch);
        pairing.noteSeenAt(batch.file().lastUsed());
    }

    /** For a connection, which then calls {@link Pairing#enter}. */
    synchronized Pairing expectEntry(Binding binding) {
        if (!byName.containsKey(binding.pairing())) {
            all().removeIf(Pairing::isUnused);
            makeRoomFor(binding);
        }
        return of(binding).expectEntry();
    }

    /** A store that is connected keeps its records. The server's limit on connections bounds how many those are. */
    private void makeRoomFor(Binding newcomer) {
        List<Pairing> others = where(other -> other.terms().equals(newcomer.terms()));
        List<Pairing> evicted = others.stream()
                .filter(Pairing::isVacant)
                .sorted(Comparator.comparing(Pairing::lastSeen))
                .limit(Math.max(0, others.size() + 1 - MAX_STORES_OF_A_PEER))
                .toList();
        for (Pairing pairing : evicted) {
            LOG.info(
                    "Destroying the records for a store of {} that was last seen at {}, to make room for a new one",
                    String.join(" and ", newcomer.peers()),
                    pairing.lastSeen());
            pairing.destroyBatches();
            all().remove(pairing);
        }
    }

    private Pairing of(Binding binding) {
        return byName.computeIfAbsent(binding.pairing(), unused -> new Pairing(binding, chores));
    }
}
