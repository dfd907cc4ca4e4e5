package io.garblekit.store;

import io.garblekit.concurrent.Waiting;
import io.garblekit.primitive.Domain;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * All that is stored under one set of terms with one store of each peer, and the connections that are using it. Those stand
 * and fall together: after any of them fails, the parties must compare what they have again.
 */
final class SharedBatches {
    private static final Duration EVICTION_WAIT = Duration.ofSeconds(30);

    private final Binding first;
    private final Executor background;
    private final Map<String, BatchQueue> queues = new ConcurrentHashMap<>();

    private final Lock preparing = new ReentrantLock(true);

    // The monitor guards these.
    private final List<Runnable> holders = new ArrayList<>();
    private Domain owner = Domain.of("nobody");
    private boolean ownerIsSetUp;
    private boolean ending;
    private int expected;
    private Instant lastSeen = Instant.EPOCH;

    SharedBatches(Binding first, Executor background) {
        this.first = first;
        this.background = background;
    }

    String terms() {
        return first.terms();
    }

    boolean isWith(String peer) {
        return first.peers().contains(peer);
    }

    BatchQueue queue(String name) {
        return queues.computeIfAbsent(name, unused -> new BatchQueue(background));
    }

    List<Batch> batches() {
        return queues.values().stream()
                .flatMap(queue -> queue.batches().stream())
                .sorted(Comparator.comparingLong(batch -> batch.file().label().sequence()))
                .toList();
    }

    synchronized boolean isUnused() {
        return isVacant() && batches().isEmpty();
    }

    synchronized boolean isVacant() {
        return expected == 0 && holders.isEmpty();
    }

    /** Returns when a connection last had these records. */
    synchronized Instant lastSeen() {
        return lastSeen;
    }

    synchronized void noteSeenAt(Instant time) {
        if (time.isAfter(lastSeen)) {
            lastSeen = time;
        }
    }

    /** A call of {@link #enter} follows, and until then it counts as used. */
    synchronized SharedBatches expectEntry() {
        expected++;
        return this;
    }

    /** {@code end} ends the connection, which then calls {@link #leave}. Returns the domain of the first connection. */
    Domain enter(LeaseKind kind, Domain connection, Runnable end) {
        if (kind == LeaseKind.EVICTING) {
            endAll();
        }
        synchronized (this) {
            try {
                if (kind != LeaseKind.REFILLING) {
                    awaitVacancy();
                    owner = connection;
                    ownerIsSetUp = false;
                } else if (holders.size() != 1 || ending || !ownerIsSetUp) {
                    throw new PeerException("the connection that this one should refill is not up, or has a refill");
                }
                holders.add(end);
                return owner;
            } finally {
                expected--;
            }
        }
    }

    /** Until then no refill may join: under lego, two set-ups could each choose a Δ, and mixing those gives away inputs. */
    synchronized void finishSetUp() {
        ownerIsSetUp = true;
    }

    void takeAsInStep() {
        queues.values().forEach(BatchQueue::takeAsInStep);
    }

    void requireInStep() {
        queues.values().forEach(BatchQueue::requireInStep);
    }

    /** One connection at a time, so that all parties publish their batches in one order. */
    void prepare(Runnable work) {
        Waiting.run(preparing::lockInterruptibly);
        try {
            work.run();
        } finally {
            preparing.unlock();
        }
    }

    void leave(Runnable end) {
        Instant now = Instant.now();
        noteSeenAt(now);
        batches().stream().limit(1).forEach(batch -> batch.file().setLastUsed(now));
        List<Runnable> others;
        synchronized (this) {
            holders.remove(end);
            others = List.copyOf(holders);
            ending = !others.isEmpty();
            if (others.isEmpty()) {
                queues.values().forEach(BatchQueue::stopReadingAhead);
                notifyAll();
            }
        }
        others.forEach(Runnable::run);
    }

    void endAll() {
        List<Runnable> all;
        synchronized (this) {
            all = List.copyOf(holders);
            ending = !all.isEmpty();
        }
        all.forEach(Runnable::run);
    }

    synchronized void awaitVacancy() {
        Waiting.until(this, () -> !ending, EVICTION_WAIT);
        if (!holders.isEmpty()) {
            throw new StoreException(
                    "another connection is using what is stored for " + String.join(" and ", first.peers()));
        }
    }

    void destroyBatches() {
        batches().forEach(Batch::destroy);
    }

    List<StoreStatus.Supply> supplies() {
        List<StoreStatus.Supply> supplies = new ArrayList<>();
        new TreeMap<>(queues).forEach((name, queue) -> {
            List<Batch> batches = queue.batches();
            if (!batches.isEmpty()) {
                supplies.add(new StoreStatus.Supply(
                        batches.get(0).file().label().binding(),
                        name,
                        batches.stream().mapToInt(Batch::left).sum(),
                        batches.size(),
                        batches.stream()
                                .mapToLong(batch -> batch.file().bytesFrom(batch.next()))
                                .sum()));
            }
        });
        return supplies;
    }
}
