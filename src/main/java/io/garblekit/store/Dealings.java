package io.garblekit.store;

import io.garblekit.security.StoreException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a {@link Store} has with the peers of one connection. For the framework: applications only pass the store to a party. */
public final class Dealings {
    private static final Logger LOG = LoggerFactory.getLogger(Dealings.class);

    private final Store store;
    private final List<String> peers;
    private final List<Standing> standings;

    public Dealings(Store store, List<String> peers) {
        this.store = store;
        this.peers = List.copyOf(peers);
        this.standings = peers.stream().map(store::standingOf).toList();
    }

    public void requireGoodStanding() {
        store.requireOpen();
        standings.forEach(standing -> standing.requireGood(store.options().hangUpLimit()));
    }

    public Lease lease(Binding binding, Lease.Kind kind, Lease.Holder holder) {
        return new Lease(store, store.pairingFor(binding), binding, kind, holder);
    }

    /** Bans all the peers, since a check may not tell which is to blame, and destroys what is shared with any of them. */
    public void ban(String check) {
        standings.forEach(standing -> despiteFailure(() -> standing.ban(check)));
        peers.forEach(peer -> despiteFailure(() -> store.destroySharedWith(peer)));
    }

    public void countHangUp() {
        standings.forEach(standing -> despiteFailure(standing::countHangUp));
    }

    /** Counts so many executions against the peer durably, unless that would exceed its budget. */
    public boolean charge(String peer, int executions, long budget) {
        return standings.get(peers.indexOf(peer)).charge(executions, budget);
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
