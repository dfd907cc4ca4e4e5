package io.garblekit.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.protocol.HangUps;
import io.garblekit.security.BannedException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;

/** What the store holds against one peer: a failed check, hang-ups, and the executions that it has had. Thread-safe. */
final class Standing {
    private static final int REASON_BYTES = 240;
    private static final int BYTES = Integer.BYTES + Long.BYTES + REASON_BYTES;
    private static final String UNREADABLE = "its file is damaged, and may have held a ban";

    /** A crash charges the peer for a run that it has not had: at most so many, and this share of what is left. */
    private static final int LONGEST_RUN = 1024;

    private static final int RUN_SHARE = 16;

    private final String name;
    private final Slot slot;
    /** Empty if there is none. */
    private volatile String ban = "";

    /** It calls back with its own lock held, so nothing that takes that lock may run under this object's. */
    private final HangUps hangUps;
    /** With the open challenges, since a crash may come before their answers. */
    private int savedHangUps;

    private long executions;
    private long charged;

    /** Creates the file at first sight of a peer, so that a full disk can never keep a ban from being written. */
    private Standing(StoreFolder folder, String name, int hangUpLimit) {
        this.name = name;
        Sealer sealer = new Sealer(folder.key(), "peer", name.getBytes(UTF_8));
        Path file = folder.path().resolve(name + StoreFolder.PEER);
        this.slot = new Slot(file, 0, BYTES, sealer);
        try {
            if (Files.notExists(file)) {
                PrivateFiles.replace(file, out -> out.write(slot.seal(toBytes(0))));
            }
            load();
        } catch (DamageException e) {
            ban = UNREADABLE;
        } catch (IOException e) {
            throw StoreException.cannot("use", file, e);
        }
        this.hangUps = new HangUps(name, savedHangUps, hangUpLimit, this::saveHangUps);
    }

    static Standing of(StoreFolder folder, String name, int hangUpLimit) {
        return new Standing(folder, name, hangUpLimit);
    }

    HangUps hangUps() {
        return hangUps;
    }

    boolean hasFailedACheck() {
        return !ban.isEmpty();
    }

    void requireGood() {
        if (hasFailedACheck() || hangUps.hasReachedLimit()) {
            String reason = hasFailedACheck() ? ban : hangUps.describe();
            throw new BannedException(name + " is banned (" + reason
                    + "). Once you know why, `garblekit store lift --peer " + name + "` lifts that");
        }
    }

    synchronized void ban(String check) {
        if (!hasFailedACheck()) {
            ban = Instant.now().truncatedTo(ChronoUnit.SECONDS) + ": " + PeerException.printable(check);
            write(charged);
        }
    }

    synchronized long executions() {
        return executions;
    }

    /** Counts them durably, unless they would exceed the budget. */
    synchronized boolean charge(int count, long budget) {
        long left = budget - executions - count;
        if (left < 0) {
            return false;
        }
        if (executions + count > charged) {
            write(executions + count + Math.min(LONGEST_RUN, left / RUN_SHARE));
        }
        executions += count;
        return true;
    }

    void lift() {
        hangUps.reset();
        synchronized (this) {
            ban = "";
            write(executions);
        }
    }

    /** For an orderly end. */
    synchronized void release() {
        if (charged > executions) {
            write(executions);
        }
    }

    synchronized StoreStatus.Peer status() {
        return new StoreStatus.Peer(name, ban, hangUps.counted(), executions);
    }

    private synchronized void saveHangUps(int count) {
        savedHangUps = count;
        write(charged);
    }

    private synchronized void load() throws IOException {
        ByteBuffer fields = slot.read();
        savedHangUps = fields.getInt();
        executions = fields.getLong();
        charged = executions;
        ban = US_ASCII.decode(fields).toString().trim();
    }

    private byte[] toBytes(long count) {
        return ByteBuffer.allocate(BYTES)
                .putInt(savedHangUps)
                .putLong(count)
                .put(Arrays.copyOf(ban.getBytes(US_ASCII), REASON_BYTES))
                .array();
    }

    private void write(long count) {
        try {
            slot.write(toBytes(count));
            charged = count;
        } catch (IOException e) {
            throw StoreException.cannot("write", slot.file(), e);
        }
    }
}
