package io.garblekit.store;

import io.garblekit.store.peers.PeerRecord;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * All that a store must never forget, at one moment: its live batches by their sequence numbers, how far each is spent, and
 * each peer's record. The generation grows with every change, the path is the real one of the store's folder, and {@code
 * lastSequence} is that of the newest batch that was ever listed.
 */
record Ledger(long generation, String path, long lastSequence, Map<Long, Mark> batches, Map<String, PeerRecord> peers) {
    static final Ledger EMPTY = new Ledger(0, "", 0, Map.of(), Map.of());

    /** So many records of this batch are spent. */
    record Mark(UUID batch, int spent) {}

    static Ledger read(DataInputStream in) throws IOException {
        long generation = in.readLong();
        String path = in.readUTF();
        long lastSequence = in.readLong();
        Map<Long, Mark> batches = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            batches.put(in.readLong(), new Mark(new UUID(in.readLong(), in.readLong()), in.readInt()));
        }
        Map<String, PeerRecord> peers = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            peers.put(in.readUTF(), PeerRecord.read(ByteBuffer.wrap(in.readNBytes(PeerRecord.BYTES))));
        }
        return new Ledger(generation, path, lastSequence, batches, peers);
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeLong(generation);
        out.writeUTF(path);
        out.writeLong(lastSequence);
        out.writeInt(batches.size());
        for (Map.Entry<Long, Mark> batch : batches.entrySet()) {
            out.writeLong(batch.getKey());
            out.writeLong(batch.getValue().batch().getMostSignificantBits());
            out.writeLong(batch.getValue().batch().getLeastSignificantBits());
            out.writeInt(batch.getValue().spent());
        }
        out.writeInt(peers.size());
        for (Map.Entry<String, PeerRecord> peer : peers.entrySet()) {
            out.writeUTF(peer.getKey());
            out.write(peer.getValue().toBytes());
        }
    }

    /** A batch that is not listed counts as spent in full. */
    int spentOf(BatchFile.Label label) {
        Mark mark = batches.get(label.sequence());
        return mark != null && mark.batch().equals(label.id()) ? mark.spent() : label.lengths().length;
    }
}
