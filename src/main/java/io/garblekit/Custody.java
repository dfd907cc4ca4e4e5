package io.garblekit;

import io.garblekit.memory.MemoryAccount;
import io.garblekit.preprocessing.RecordStore;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.Challenges;
import io.garblekit.protocol.HangUps;
import io.garblekit.security.BannedException;
import io.garblekit.security.CheatingException;
import io.garblekit.store.Dealings;
import io.garblekit.store.Lease;
import io.garblekit.store.MemoryStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where one connection keeps its records, and what this party's store, if it has one, learns of the peers' conduct. */
final class Custody implements AutoCloseable {
    private final Optional<Dealings> dealings;
    private final List<String> peers;
    private final HangUps hangUps;
    private final MemoryAccount account;
    private final MemoryStore memory;
    private volatile @Nullable Lease lease;
    private volatile @Nullable Receipts receipts;

    /** Whom a failed check bans. Nobody at first: no secret is in play, and a strange message may be another version's. */
    private volatile List<String> suspects = List.of();

    Custody(PartyOptions options, List<String> peers, MemoryAccount account) {
        this.account = account;
        this.memory = new MemoryStore(account);
        this.dealings = options.store().map(store -> new Dealings(store, peers));
        this.peers = peers;
        this.hangUps = dealings.map(with -> with.hangUps(lastPeer())).orElseGet(() -> options.hangUpsOf(lastPeer()));
    }

    /** {@code end} ends the connection, when the store wants its records back or has banned a peer. */
    void open(Agreement agreement, Toolkit toolkit, Runnable end) {
        dealings.ifPresent(with -> with.onBan(end));
        // A ban may have come during the handshake.
        requireGoodStanding();
        if (agreement.isDurable()) {
            Receipts own = new Receipts(agreement.peers());
            receipts = own;
            new Resumption(agreement, toolkit).run(() -> {
                Lease.Holder holder = new Lease.Holder(agreement.domain(), account, own::onPieceWritten, end);
                Lease taken = dealings.orElseThrow().lease(agreement.binding(), kindOf(agreement), holder);
                lease = taken;
                // The connection that has just made way may have caught the peer.
                requireGoodStanding();
                return taken;
            });
        }
        // Of three parties a check cannot tell who lied, and one client must not cost the others their second server.
        suspects = agreement.serves() ? List.of(lastPeer()) : peers;
    }

    void finishSetUp() {
        lease().ifPresent(Lease::finishSetUp);
    }

    RecordStore records() {
        return lease().<RecordStore>map(taken -> taken).orElse(memory);
    }

    Challenges challenges() {
        return new Challenges(hangUps, this::requireGoodStanding);
    }

    boolean isDurable() {
        return lease != null;
    }

    boolean isRefill() {
        return lease().filter(Lease::isRefill).isPresent();
    }

    void requireGoodStanding() {
        dealings.ifPresentOrElse(Dealings::requireGoodStanding, hangUps::requireBelowLimit);
    }

    /** The refusal that a banned peer of this connection would get. */
    Optional<BannedException> ban() {
        return dealings.flatMap(Dealings::ban);
    }

    /** A connection and its refill take turns at this. */
    void prepare(Runnable work) {
        lease().ifPresentOrElse(taken -> taken.prepare(work), work);
    }

    /** With stores, waits until every party has what was just prepared on its disk. */
    void confirmStored() {
        Optional.ofNullable(receipts).ifPresent(Receipts::exchange);
    }

    void remember(Throwable failure) {
        if (failure instanceof CheatingException) {
            String where = peers.size() > 1 ? "in a job with " + String.join(" and ", peers) + ", " : "";
            dealings.ifPresent(with -> with.ban(suspects, where + failure.getMessage()));
        } else {
            // This failure may be the hang-up that reaches the limit.
            dealings.ifPresent(Dealings::endConnectionsOfBannedPeers);
        }
    }

    @Override
    public void close() {
        dealings.ifPresent(Dealings::onConnectionEnded);
        records().close();
    }

    private Optional<Lease> lease() {
        return Optional.ofNullable(lease);
    }

    private String lastPeer() {
        return peers.get(peers.size() - 1);
    }

    private static Lease.Kind kindOf(Agreement agreement) {
        if (agreement.refills()) {
            return Lease.Kind.REFILLING;
        }
        return agreement.serves() ? Lease.Kind.EVICTING : Lease.Kind.ALONE;
    }
}
