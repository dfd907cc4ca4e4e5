package io.garblekit.engine.handshake;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * How a party comes to a connection. Unlike the other terms of a hello, the parties need not have these alike. The store's id
 * and the epoch are empty if it has none, and only the runner claims rows.
 */
public record PeerHello(Purpose purpose, String store, String epoch, Optional<RowClaim> rows) {
    public static final String EPOCH = "[\\w.-]{0,64}";

    public enum Purpose {
        /** Makes the calls that its program says. */
        CALLS,
        /** Makes those that the client requests. */
        SERVES,
        /** Prepares executions for another connection. */
        REFILLS
    }

    static PeerHello read(Map<String, String> terms, String peer) {
        String purpose = terms.getOrDefault("purpose", "");
        String store = terms.getOrDefault("store", "?");
        String epoch = terms.getOrDefault("epoch", "?");
        return Arrays.stream(Purpose.values())
                .filter(known ->
                        known.name().equals(purpose) && store.matches("([0-9a-f]{32})?") && epoch.matches(EPOCH))
                .map(known -> new PeerHello(known, store, epoch, RowClaim.read(terms.getOrDefault("rows", ""), peer)))
                .findFirst()
                .orElseThrow(() -> new Terms.Mismatch(peer + " names an impossible purpose, store or epoch"));
    }

    Terms addTo(Terms terms) {
        return terms.add("purpose", purpose)
                .add("store", store)
                .add("epoch", epoch)
                .add("rows", rows.map(RowClaim::text).orElse(""));
    }

    boolean serves() {
        return purpose == Purpose.SERVES;
    }

    boolean hasStore() {
        return !store.isEmpty();
    }
}
