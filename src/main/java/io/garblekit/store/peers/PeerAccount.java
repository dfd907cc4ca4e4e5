package io.garblekit.store.peers;

import io.garblekit.protocol.spi.HangUps;
import io.garblekit.security.BannedException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the store holds against one peer: a failed check, hang-ups, and the executions that it has had. It is thread-safe. */
public final class PeerAccount {
    /** A crash charges the peer for a run that it has not had: at most so many, and this share of what is left. */
    private static final int LONGEST_RUN = 1024;

    private static final int RUN_SHARE = 16;

    /** Where accounts are kept. A write returns once it is durable, or throws a {@link StoreException}. */
    public interface Storage {
        /** For a new peer, and after the store's key has changed. */
        void create(String peer, PeerRecord record);

        void overwrite(String peer, PeerRecord record);
    }

    private final String name;
    private final Storage storage;
    /** Each ends one of the peer's connections. */
    private final Set<Runnable> connections = ConcurrentHashMap.newKeySet();
    /** It is empty if there is no ban. */
    private volatile String ban;

    /** It calls back with its own lock held, so nothing that takes that lock may run under this object's. */
    private final HangUps hangUps;
    /** It includes the open challenges, since a crash may come before their answers. */
    private int savedHangUps;

    private long executions;
    private long charged;

    public PeerAccount(String name, PeerRecord saved, Storage storage, int hangUpLimit) {
        this.name = name;
        this.storage = storage;
        this.ban = saved.ban();
        this.savedHangUps = saved.hangUps();
        this.executions = saved.charged();
        this.charged = saved.charged();
        this.hangUps = new HangUps(name, savedHangUps, hangUpLimit, this::saveHangUps);
    }

    public HangUps hangUps() {
        return hangUps;
    }

    public boolean hasFailedACheck() {
        return !ban.isEmpty();
    }

    public boolean isBanned() {
        return hasFailedACheck() || hangUps.hasReachedLimit();
    }

    public BannedException refusal() {
        String reason = hasFailedACheck() ? ban : hangUps.describe();
        return new BannedException(name + " is banned (" + reason
                + "). Once you know why, `garblekit store lift --peer " + name + "` lifts that");
    }

    public void addConnection(Runnable end) {
        connections.add(end);
    }

    public void removeConnection(Runnable end) {
        connections.remove(end);
    }

    public void endConnectionsIfBanned() {
        if (isBanned()) {
            connections.forEach(Runnable::run);
        }
    }

    public synchronized void ban(String check) {
        if (!hasFailedACheck()) {
            ban = Instant.now().truncatedTo(ChronoUnit.SECONDS) + ": " + PeerException.printable(check);
            write(charged);
        }
    }

    public synchronized long executions() {
        return executions;
    }

    /** Counts them durably, unless they would exceed the budget. */
    public synchronized boolean charge(int count, long budget) {
        long left = budget - executions - count;
        if (left < 0) {
            return false;
        }
        if (executions + count > charged) {
            write(executions + count + Math.min(LONGEST_RUN, left / RUN_SHARE));
        }
        executions += count;
        return true;
    }

    public void lift() {
        hangUps.reset();
        synchronized (this) {
            ban = "";
            write(executions);
        }
    }

    /** Gives back what was charged ahead, at an orderly end. */
    public synchronized void release() {
        if (charged > executions) {
            write(executions);
        }
    }

    /** Writes the account afresh: for a new peer, and after the store's key has changed. */
    public synchronized void recreate() {
        storage.create(name, new PeerRecord(savedHangUps, charged, ban));
    }

    /** Returns the account as it stands, without open challenges and without what is charged ahead. */
    public synchronized PeerRecord current() {
        return new PeerRecord(hangUps.counted(), executions, ban);
    }

    private synchronized void saveHangUps(int count) {
        savedHangUps = count;
        write(charged);
    }

    private void write(long count) {
        // If a write fails, the disk may hold either count, and only the lower one is sure.
        charged = Math.min(charged, count);
        storage.overwrite(name, new PeerRecord(savedHangUps, count, ban));
        charged = count;
    }
}
