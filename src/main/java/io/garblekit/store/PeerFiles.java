package io.garblekit.store;

import io.garblekit.store.peers.PeerAccount;
import io.garblekit.store.peers.PeerRecord;

/** Keeps each peer's account in its own file and in the ledger, since either of the two keeps a ban. */
record PeerFiles(StoreFolder folder, LedgerWriter ledger) implements PeerAccount.Storage {
    @Override
    public void create(String peer, PeerRecord record) {
        ledger.put(peer, record);
        ledger.commit();
        new PeerFile(folder, peer).create(record);
    }

    @Override
    public void overwrite(String peer, PeerRecord record) {
        ledger.put(peer, record);
        try {
            new PeerFile(folder, peer).overwrite(record);
        } finally {
            ledger.commit();
        }
    }
}
