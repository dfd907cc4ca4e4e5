package io.garblekit.store.peers;

import io.garblekit.security.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The accounts of all peers that a store has met. It is thread-safe. */
public final class PeerAccounts {
    private final Map<String, PeerAccount> byName = new ConcurrentHashMap<>();
    private final PeerAccount.Storage storage;
    private final int hangUpLimit;

    public PeerAccounts(Map<String, PeerRecord> saved, PeerAccount.Storage storage, int hangUpLimit) {
        this.storage = storage;
        this.hangUpLimit = hangUpLimit;
        saved.forEach((name, record) -> byName.put(name, new PeerAccount(name, record, storage, hangUpLimit)));
    }

    /** A new peer's account is saved at once, so that a full disk can never keep its ban from being written. */
    public PeerAccount findOrCreate(String peer) {
        return byName.computeIfAbsent(peer, name -> {
            PeerAccount account = new PeerAccount(name, PeerRecord.CLEAN, storage, hangUpLimit);
            account.recreate();
            return account;
        });
    }

    public PeerAccount requireKnown(String peer) {
        PeerAccount account = byName.get(peer);
        if (account == null) {
            throw new InvalidInputException("the store does not know '" + peer + "'; it knows " + all().keySet());
        }
        return account;
    }

    public boolean anyHasFailedACheck(List<String> peers) {
        return peers.stream().map(byName::get).filter(Objects::nonNull).anyMatch(PeerAccount::hasFailedACheck);
    }

    public SortedMap<String, PeerAccount> all() {
        return new TreeMap<>(byName);
    }
}
