package io.garblekit.store;

import io.garblekit.annotation.Internal;
import io.garblekit.protocol.HangUps;
import io.garblekit.security.BannedException;
import io.garblekit.security.StoreException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a {@link Store} has with the peers of one connection. For the framework: applications only pass the store to a party. */
@Internal
public final class Dealings {
    private static final Logger LOG = LoggerFactory.getLogger(Dealings.class);

    private final Store store;
    private final List<String> peers;
    private final List<Standing> standings;
    private volatile Runnable end = () -> {};

    public Dealings(Store store, List<String> peers) {
        this.store = store;
        this.peers = List.copyOf(peers);
        this.standings = peers.stream().map(store::standingOf).toList();
    }

    public void requireGoodStanding() {
        store.requireOpen();
        Optional<BannedException> refusal = ban();
        if (refusal.isPresent()) {
            throw refusal.get();
        }
    }

    /** The refusal that the first banned peer would get. */
    public Optional<BannedException> ban() {
        return standings.stream().filter(Standing::isBanned).findFirst().map(Standing::refusal);
    }

    /** From now until {@link #onConnectionEnded}, a ban of any of the peers runs {@code endConnection}. */
    public void onBan(Runnable endConnection) {
        end = endConnection;
        standings.forEach(standing -> standing.addConnection(endConnection));
    }

    public Lease lease(Binding binding, Lease.Kind kind, Lease.Holder holder) {
        return new Lease(store, store.pairingFor(binding), binding, kind, holder);
    }

    /** Bans these peers, ends all their connections, and destroys what is shared with any of them. */
    public void ban(List<String> suspects, String check) {
        suspects.forEach(peer -> despiteFailure(() -> standingOf(peer).ban(check)));
        endConnectionsOfBannedPeers();
        suspects.forEach(peer -> despiteFailure(() -> store.destroySharedWith(peer)));
    }

    public void endConnectionsOfBannedPeers() {
        standings.forEach(Standing::endConnectionsIfBanned);
    }

    public HangUps hangUps(String peer) {
        return standingOf(peer).hangUps();
    }

    public long charged(String peer) {
        return standingOf(peer).executions();
    }

    /** Counts so many executions against the peer durably, unless that would exceed its budget. */
    public boolean charge(String peer, int executions, long budget) {
        return standingOf(peer).charge(executions, budget);
    }

    public void onConnectionEnded() {
        standings.forEach(standing -> standing.removeConnection(end));
    }

    private Standing standingOf(String peer) {
        return standings.get(peers.indexOf(peer));
    }

    /** The failure at hand matters more, and the open store remembers it anyway. */
    private static void despiteFailure(Runnable step) {
        try {
            step.run();
        } catch (StoreException e) {
            LOG.error("The store may forget this failure, so do not restart with this peer: {}", e.getMessage());
        }
    }
}
