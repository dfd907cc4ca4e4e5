package io.garblekit.engine;

import io.garblekit.engine.handshake.Agreement;
import io.garblekit.protocol.spi.Challenges;
import io.garblekit.protocol.spi.HangUps;
import io.garblekit.security.BannedException;
import io.garblekit.security.CheatingException;
import io.garblekit.store.Store;
import io.garblekit.store.peers.PeerAccount;
import java.util.List;
import java.util.Optional;

/** Keeps banned peers out of one connection, and tells this party's store, if it has one, how the peers behave. */
final class ConnectionBans implements AutoCloseable {
    private final Optional<Store> store;
    private final List<String> peers;
    private final List<PeerAccount> accounts;
    private final HangUps hangUps;
    private volatile Runnable endConnection = () -> {};

    /** Whom a failed check bans. Nobody at first: no secret is in play, and a strange message may be another version's. */
    private volatile List<String> suspects = List.of();

    ConnectionBans(ConnectionOptions options, List<String> peers) {
        this.store = options.store();
        this.peers = peers;
        this.accounts = store.stream()
                .flatMap(open -> peers.stream().map(open::accountOf))
                .toList();
        this.hangUps = store.map(open -> open.accountOf(lastPeer()).hangUps())
                .orElseGet(() -> options.hangUps().apply(lastPeer()));
    }

    /** From now until it is closed, a ban of any of the peers runs {@code end}. */
    void endOnBan(Runnable end) {
        endConnection = end;
        accounts.forEach(account -> account.addConnection(end));
        // A ban may have come during the handshake.
        requireNotBanned();
    }

    /** Of three parties a check cannot tell who lied, and one client must not cost the others their second server. */
    void startBlaming(Agreement agreement) {
        suspects = agreement.serves() ? List.of(lastPeer()) : peers;
    }

    Challenges challenges() {
        return new Challenges(hangUps, this::requireNotBanned);
    }

    void requireNotBanned() {
        store.ifPresentOrElse(open -> open.requireNotBanned(peers), hangUps::requireBelowLimit);
    }

    /** Returns the refusal that the first banned peer would get. */
    Optional<BannedException> ban() {
        return accounts.stream().filter(PeerAccount::isBanned).findFirst().map(PeerAccount::refusal);
    }

    void recordFailure(Throwable failure) {
        if (failure instanceof CheatingException) {
            String where = peers.size() > 1 ? "in a job with " + String.join(" and ", peers) + ", " : "";
            store.ifPresent(open -> open.ban(suspects, where + failure.getMessage()));
        }
        // Any other failure may be the hang-up that reaches the limit.
        accounts.forEach(PeerAccount::endConnectionsIfBanned);
    }

    @Override
    public void close() {
        accounts.forEach(account -> account.removeConnection(endConnection));
    }

    private String lastPeer() {
        return peers.get(peers.size() - 1);
    }
}
