package io.garblekit.store.peers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * One peer's account as the disk keeps it. The hang-ups include the open challenges, since a crash may come before their
 * answers, and the executions include those charged ahead. The ban says when and how the peer failed a check, or is empty.
 */
public record PeerRecord(int hangUps, long charged, String ban) {
    public static final PeerRecord CLEAN = new PeerRecord(0, 0, "");

    private static final int BAN_BYTES = 240;
    public static final int BYTES = Integer.BYTES + Long.BYTES + BAN_BYTES;

    public static PeerRecord read(ByteBuffer fields) {
        return new PeerRecord(
                fields.getInt(),
                fields.getLong(),
                US_ASCII.decode(fields).toString().trim());
    }

    public byte[] toBytes() {
        return ByteBuffer.allocate(BYTES)
                .putInt(hangUps)
                .putLong(charged)
                .put(Arrays.copyOf(ban.getBytes(US_ASCII), BAN_BYTES))
                .array();
    }

    /** Returns all that either holds against the peer. */
    public PeerRecord combinedWith(PeerRecord other) {
        return new PeerRecord(
                Math.max(hangUps, other.hangUps), Math.max(charged, other.charged), ban.isEmpty() ? other.ban : ban);
    }
}
