package io.garblekit.engine;

import io.garblekit.concurrent.Resources;
import io.garblekit.engine.handshake.Peers;
import io.garblekit.engine.handshake.Terms;
import io.garblekit.security.BannedException;
import io.garblekit.security.CheatingException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Lets a connection's calls run one at a time, and ends it at the first failure, from whichever thread. It alone closes
 * things: first the channels, and once no call is running, all that it owns, the newest first.
 */
final class ConnectionLifecycle {
    private final Peers peers;
    private final ConnectionBans bans;
    private final Resources owned = new Resources();
    private final ReentrantLock calling = new ReentrantLock();
    private volatile boolean closed;
    private volatile boolean inStage;
    /** What the peer is told of this connection's own failure. */
    private volatile @Nullable String toldReason;
    /** The ban, found by another connection, for which the store has ended this one. */
    private volatile @Nullable BannedException ban;

    ConnectionLifecycle(Peers peers, ConnectionBans bans) {
        this.peers = peers;
        this.bans = bans;
    }

    /** Returns what the peer is told. It never depends on a secret. */
    static String publicReason(Throwable failure) {
        if (failure instanceof Terms.Mismatch) {
            return String.valueOf(failure.getMessage());
        } else if (failure instanceof CheatingException) {
            return "a check failed on its side";
        } else if (failure instanceof BannedException) {
            return "it has banned a party of this job, until its operator lifts that";
        } else if (failure instanceof StoreException) {
            return "its store is in use, full or damaged; see its own error";
        }
        return "it failed or timed out; see its own error";
    }

    /** Returns the resource, which is closed after the end. Call it only before or during the set-up. */
    <T extends AutoCloseable> T own(T resource) {
        return owned.add(resource);
    }

    boolean isClosed() {
        return closed;
    }

    void exclusively(Runnable call) {
        try {
            calling.lockInterruptibly();
        } catch (InterruptedException e) {
            // The peer still makes this call, and could never be in step again.
            PeerException failure = PeerException.interrupted(e);
            abort(publicReason(failure));
            throw failure;
        }
        try {
            if (closed) {
                requireNotEndedByBan();
                throw new IllegalStateException(
                        peers.ownName() + " is closed, or has failed; what it had in memory is destroyed");
            }
            if (inStage) {
                throw new IllegalStateException("a progress listener cannot start another call");
            }
            call.run();
        } finally {
            calling.unlock();
            wipeIfClosedAndIdle();
        }
    }

    /** Runs the part of a call that speaks to the peers, after which there is no way back. */
    void runOrEndConnection(Runnable step) {
        inStage = true;
        try {
            bans.requireNotBanned();
            step.run();
            // Another connection may have caught the peer meanwhile, and then no output may be released.
            bans.requireNotBanned();
        } catch (Terms.Mismatch e) {
            fail(e);
            throw new PeerException(String.valueOf(e.getMessage()), e);
        } catch (PeerException e) {
            fail(e);
            requireNotEndedByBan();
            throw e;
        } catch (RuntimeException | Error e) {
            fail(e);
            throw e;
        } finally {
            inStage = false;
        }
    }

    /** The store hears first, so that the peer cannot learn that it was caught and be back before its ban. */
    void fail(Throwable failure) {
        String reason = publicReason(failure);
        toldReason = reason;
        try {
            bans.recordFailure(failure);
        } finally {
            abort(reason);
        }
    }

    /** Ends the connection on behalf of the store, which may be acting on this connection's own failure. */
    void endForStore() {
        String own = toldReason;
        if (own != null) {
            abort(own);
            return;
        }
        Optional<BannedException> found = bans.ban();
        ban = found.orElse(null);
        abort(found.map(ConnectionLifecycle::publicReason).orElse("its store has ended this connection"));
    }

    void abort(String publicReason) {
        closed = true;
        peers.abort(publicReason);
        wipeIfClosedAndIdle();
    }

    void close() {
        closed = true;
        try {
            peers.close();
        } finally {
            wipeIfClosedAndIdle();
        }
    }

    private void requireNotEndedByBan() {
        BannedException found = ban;
        if (found != null) {
            throw new BannedException(String.valueOf(found.getMessage()));
        }
    }

    /** It never waits for a running call, which may itself be waiting for the thread that closes. */
    private void wipeIfClosedAndIdle() {
        if (closed && !calling.isHeldByCurrentThread() && calling.tryLock()) {
            try {
                owned.close();
            } finally {
                calling.unlock();
            }
        }
    }
}
