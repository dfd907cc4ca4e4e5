package io.garblekit.store;

import io.garblekit.annotation.Internal;
import java.util.List;

/** What a store holds, with the damaged files that were set aside. None of it is secret. */
public record StoreStatus(List<Supply> supplies, List<Peer> peers, List<String> damaged) {
    /** The unspent records of one kind, which is a compiled job's digest or, in words, a part of {@code lego}'s stock. */
    public record Supply(Binding binding, String kind, int records, int batches, long bytes) {
        @Internal
        public Supply {}

        @Internal
        @Override
        public Binding binding() {
            return binding;
        }

        public List<String> peers() {
            return binding.peers();
        }
    }

    /**
     * What the store holds against one peer.
     *
     * @param ban when and how it failed a check; empty if it has not
     * @param executions how many a server has answered
     */
    public record Peer(String name, String ban, int hangUps, long executions) {}
}
