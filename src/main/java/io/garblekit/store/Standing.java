package io.garblekit.store;

import io.garblekit.protocol.HangUps;
import io.garblekit.security.BannedException;
import io.garblekit.security.PeerException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the store holds against one peer: a failed check, hang-ups, and the executions that it has had. Thread-safe. */
final class Standing {
    /** A crash charges the peer for a run that it has not had: at most so many, and this share of what is left. */
    private static final int LONGEST_RUN = 1024;

    private static final int RUN_SHARE = 16;

    private final String name;
    private final PeerFile file;
    private final LedgerWriter ledger;
    /** Each ends one of the peer's connections. */
    private final Set<Runnable> connections = ConcurrentHashMap.newKeySet();
    /** Empty if there is none. */
    private volatile String ban;

    /** It calls back with its own lock held, so nothing that takes that lock may run under this object's. */
    private final HangUps hangUps;
    /** With the open challenges, since a crash may come before their answers. */
    private int savedHangUps;

    private long executions;
    private long charged;

    Standing(PeerFile file, Conduct conduct, LedgerWriter ledger, int hangUpLimit) {
        this.name = file.name();
        this.file = file;
        this.ledger = ledger;
        this.ban = conduct.ban();
        this.savedHangUps = conduct.hangUps();
        this.executions = conduct.charged();
        this.charged = conduct.charged();
        this.hangUps = new HangUps(name, savedHangUps, hangUpLimit, this::saveHangUps);
    }

    HangUps hangUps() {
        return hangUps;
    }

    boolean hasFailedACheck() {
        return !ban.isEmpty();
    }

    boolean isBanned() {
        return hasFailedACheck() || hangUps.hasReachedLimit();
    }

    BannedException refusal() {
        String reason = hasFailedACheck() ? ban : hangUps.describe();
        return new BannedException(name + " is banned (" + reason
                + "). Once you know why, `garblekit store lift --peer " + name + "` lifts that");
    }

    void addConnection(Runnable end) {
        connections.add(end);
    }

    void removeConnection(Runnable end) {
        connections.remove(end);
    }

    void endConnectionsIfBanned() {
        if (isBanned()) {
            connections.forEach(Runnable::run);
        }
    }

    synchronized void ban(String check) {
        if (!hasFailedACheck()) {
            ban = Instant.now().truncatedTo(ChronoUnit.SECONDS) + ": " + PeerException.printable(check);
            write(charged);
        }
    }

    synchronized long executions() {
        return executions;
    }

    /** Counts them durably, unless they would exceed the budget. */
    synchronized boolean charge(int count, long budget) {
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

    void lift() {
        hangUps.reset();
        synchronized (this) {
            ban = "";
            write(executions);
        }
    }

    /** For an orderly end. */
    synchronized void release() {
        if (charged > executions) {
            write(executions);
        }
    }

    /** For a new peer, and after the store's key has changed. */
    synchronized void recreateFile() {
        Conduct conduct = new Conduct(savedHangUps, charged, ban);
        ledger.put(name, conduct);
        ledger.commit();
        file.create(conduct);
    }

    synchronized StoreStatus.Peer status() {
        return new StoreStatus.Peer(name, ban, hangUps.counted(), executions);
    }

    private synchronized void saveHangUps(int count) {
        savedHangUps = count;
        write(charged);
    }

    /** The ledger is written even if the file cannot be, since either of them keeps a ban. */
    private void write(long count) {
        Conduct conduct = new Conduct(savedHangUps, count, ban);
        // If a write fails, the disk may hold either count, and only the lower one is sure.
        charged = Math.min(charged, count);
        ledger.put(name, conduct);
        try {
            file.overwrite(conduct);
        } finally {
            ledger.commit();
        }
        charged = count;
    }
}
