package io.garblekit.engine;

import io.garblekit.channel.Channel;
import io.garblekit.channel.Step;
import io.garblekit.engine.handshake.Agreement;
import io.garblekit.engine.handshake.Peers;
import io.garblekit.engine.handshake.Terms;
import io.garblekit.memory.Arena;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.store.Lease;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Brings the parties' stores in step: each batch goes on from the furthest record that any of them has touched, and one that any
 * lacks is destroyed. So whatever a peer claims, it can only make us skip.
 */
final class StoreResumption {
    static final Step BATCHES = new Step("resume/batches", "the number of stored batches");
    static final Step POSITIONS = new Step("resume/positions", "the positions in the stored batches");
    static final Step OUTCOME = new Step("resume/outcome", "where the stores resume");

    private static final int ENTRY_BYTES = 2 * Long.BYTES + Integer.BYTES;

    private final Agreement agreement;
    private final Toolkit toolkit;
    private final Peers peers;
    private final Map<Integer, Map<UUID, Integer>> claims = new TreeMap<>();

    StoreResumption(Agreement agreement, Toolkit toolkit) {
        this.agreement = agreement;
        this.toolkit = toolkit;
        this.peers = agreement.peers();
    }

    /** A server's lease ends the client's earlier connection, so it first waits until the client has let go of that. */
    void awaitClient() {
        if (agreement.serves()) {
            claims.put(peers.channels().lastKey(), receivePositions(peers.lastChannel()));
        }
    }

    void run(Lease lease) {
        sendPositions(positionsOf(lease));
        peers.channels().forEach((role, channel) -> claims.computeIfAbsent(role, unused -> receivePositions(channel)));
        if (!agreement.refills()) {
            claims.values().forEach(lease::catchUpWith);
        }
        compareOutcomes(agreement
                .domain()
                .child("owner", lease.owner().tag())
                .child(positionsOf(lease).toString()));
    }

    /** A refilling connection spends nothing, and its owner's positions are moving. */
    private Map<UUID, Integer> positionsOf(Lease lease) {
        return agreement.refills() ? Map.of() : lease.positions();
    }

    private void sendPositions(Map<UUID, Integer> positions) {
        ByteBuffer entries = ByteBuffer.allocate(positions.size() * ENTRY_BYTES);
        positions.forEach((batch, position) -> entries.putLong(batch.getMostSignificantBits())
                .putLong(batch.getLeastSignificantBits())
                .putInt(position));
        try (Arena arena = toolkit.arena()) {
            peers.sendToAll(BATCHES, arena.copyOf(positions.size()));
            peers.sendToAll(POSITIONS, arena.copyOf(entries.array()));
        }
    }

    private Map<UUID, Integer> receivePositions(Channel channel) {
        try (Arena arena = toolkit.arena()) {
            int count = channel.receive(BATCHES, arena.take(Integer.BYTES)).getInt(0);
            if (count < 0 || count > Lease.MAX_BATCHES) {
                throw new Terms.Mismatch("a party claims more batches than a store can hold");
            }
            ByteBuffer entries = ByteBuffer.wrap(
                    channel.receive(POSITIONS, arena.take(count, ENTRY_BYTES)).toArray());
            Map<UUID, Integer> positions = new HashMap<>();
            while (entries.hasRemaining()) {
                positions.put(new UUID(entries.getLong(), entries.getLong()), entries.getInt());
            }
            return positions;
        }
    }

    /** Parties that went on out of step would take each other for cheaters. */
    private void compareOutcomes(Domain outcome) {
        try (Arena arena = toolkit.arena()) {
            Buffer own = arena.copyOf(outcome.tag());
            peers.sendToAll(OUTCOME, own);
            for (Channel channel : peers.channels().values()) {
                if (!channel.receive(OUTCOME, arena.take(Domain.BYTES)).contentEquals(own)) {
                    throw new Terms.Mismatch("the parties cannot agree on where their stores resume");
                }
            }
        }
    }
}
