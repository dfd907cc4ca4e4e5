package io.garblekit.engine;

import io.garblekit.engine.handshake.Agreement;
import io.garblekit.memory.MemoryAccount;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.store.Lease;
import io.garblekit.store.LeaseKind;
import io.garblekit.store.MemoryStore;
import io.garblekit.store.Store;
import java.util.Optional;

/** Where one connection keeps its records: in the store if every party has one, and otherwise in memory. */
final class ConnectionStorage implements AutoCloseable {
    private final MemoryAccount account;
    private volatile RecordStore records;
    private volatile Optional<Lease> lease = Optional.empty();
    private volatile Optional<StoreReceipts> receipts = Optional.empty();

    ConnectionStorage(MemoryAccount account) {
        this.account = account;
        this.records = new MemoryStore(account);
    }

    /** Takes this party's records with these peers, and brings them in step. The store runs {@code end} to get them back. */
    void useStore(Store store, Agreement agreement, Toolkit toolkit, ConnectionBans bans, Runnable end) {
        StoreReceipts own = new StoreReceipts(agreement.peers());
        receipts = Optional.of(own);
        StoreResumption resumption = new StoreResumption(agreement, toolkit);
        resumption.awaitClient();
        Lease.Holder holder = new Lease.Holder(agreement.domain(), account, own::onPieceWritten, end);
        Lease taken = store.lease(agreement.binding(), kindOf(agreement), holder);
        records = taken;
        lease = Optional.of(taken);
        // The connection that has just made way may have caught the peer.
        bans.requireNotBanned();
        resumption.run(taken);
    }

    void finishSetUp() {
        lease.ifPresent(Lease::finishSetUp);
    }

    RecordStore records() {
        return records;
    }

    boolean isDurable() {
        return lease.isPresent();
    }

    /** Runs work that publishes batches. A connection and its refill take turns at that. */
    void whileNoOtherPrepares(Runnable work) {
        lease.ifPresentOrElse(taken -> taken.prepare(work), work);
    }

    /** With stores, waits until every party has what was just prepared on its disk. */
    void confirmStored() {
        receipts.ifPresent(StoreReceipts::exchange);
    }

    @Override
    public void close() {
        records.close();
    }

    private static LeaseKind kindOf(Agreement agreement) {
        if (agreement.refills()) {
            return LeaseKind.REFILLING;
        }
        return agreement.serves() ? LeaseKind.EVICTING : LeaseKind.ALONE;
    }
}
