package io.garblekit;

import io.garblekit.preprocessing.RecordStore;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import io.garblekit.security.HangUpException;
import io.garblekit.store.Dealings;
import io.garblekit.store.Lease;
import io.garblekit.store.MemoryStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where one connection keeps its records, and what this party's store, if it has one, learns of the peers' conduct. */
final class Custody implements AutoCloseable {
    private final Optional<Dealings> dealings;
    private volatile RecordStore records = new MemoryStore();
    private volatile @Nullable Receipts receipts;
    private volatile boolean agreed;

    Custody(PartyOptions options, List<String> peers) {
        this.dealings = options.store().map(store -> new Dealings(store, peers));
    }

    /** {@code end} ends the connection, when the store wants its records back. */
    void open(Agreement agreement, Toolkit toolkit, Runnable end) {
        if (agreement.isDurable()) {
            Receipts own = new Receipts(agreement.peers());
            receipts = own;
            new Resumption(agreement, toolkit).run(() -> {
                Lease.Holder holder = new Lease.Holder(agreement.domain(), own::onPieceWritten, end);
                Lease lease = dealings.orElseThrow().lease(agreement.binding(), kindOf(agreement), holder);
                records = lease;
                // The connection that has just made way may have caught the peer.
                requireGoodStanding();
                return lease;
            });
        }
        agreed = true;
    }

    RecordStore records() {
        return records;
    }

    boolean isDurable() {
        return receipts != null;
    }

    void requireGoodStanding() {
        dealings.ifPresent(Dealings::requireGoodStanding);
    }

    /** With stores, waits until every party has what was just prepared on its disk. */
    void confirmStored() {
        Optional.ofNullable(receipts).ifPresent(Receipts::exchange);
    }

    /** Until the parties have agreed, no secret is in play, and a strange message may be another version's. */
    void remember(Throwable failure) {
        if (failure instanceof CheatingException && agreed) {
            dealings.ifPresent(with -> with.ban(String.valueOf(failure.getMessage())));
        } else if (failure instanceof HangUpException) {
            dealings.ifPresent(Dealings::countHangUp);
        }
    }

    @Override
    public void close() {
        records.close();
    }

    private static Lease.Kind kindOf(Agreement agreement) {
        if (agreement.refills()) {
            return Lease.Kind.REFILLING;
        }
        return agreement.serves() ? Lease.Kind.EVICTING : Lease.Kind.ALONE;
    }
}
