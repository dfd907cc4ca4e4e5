package io.garblekit.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.garblekit.security.BannedException;
import io.garblekit.security.PeerException;
import io.garblekit.security.StoreException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** What the store holds against one peer: a failed check, hang-ups, and the executions that it has had. Thread-safe. */
final class Standing {
    private static final int REASON_BYTES = 240;
    private static final int BYTES = Integer.BYTES + Long.BYTES + REASON_BYTES;
    private static final String UNREADABLE = "its file is damaged, and may have held a ban";

    /** A crash charges the peer for a run that it has not had: at most so many, and this share of what is left. */
    private static final int LONGEST_RUN = 1024;

    private static final int RUN_SHARE = 16;

    /** Far below the usual timeout, since a challenge for a peer that has given up would count as a hang-up. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private final String name;
    private final Slot slot;
    /** Empty if there is none. */
    private volatile String ban = "";

    private volatile int hangUps;
    /** On the disk they count as hang-ups already, since a crash may come before their answers. */
    private int openChallenges;

    private long executions;
    private long charged;

    private Standing(StoreFolder folder, String name) {
        this.name = name;
        Sealer sealer = new Sealer(folder.key(), "peer", name.getBytes(UTF_8));
        this.slot = new Slot(folder.path().resolve(name + StoreFolder.PEER), 0, BYTES, sealer);
    }

    /** Creates the file at first sight of a peer, so that a full disk can never keep a ban from being written. */
    static Standing of(StoreFolder folder, String name) {
        Standing standing = new Standing(folder, name);
        Path file = standing.slot.file();
        try {
            if (Files.notExists(file)) {
                PrivateFiles.replace(file, out -> out.write(standing.slot.seal(standing.toBytes(0))));
            }
            standing.load();
        } catch (DamageException e) {
            standing.ban = UNREADABLE;
        } catch (IOException e) {
            throw StoreException.cannot("use", file, e);
        }
        return standing;
    }

    boolean hasFailedACheck() {
        return !ban.isEmpty();
    }

    void requireGood(int hangUpLimit) {
        if (hasFailedACheck() || hangUps >= hangUpLimit) {
            String reason = hasFailedACheck()
                    ? ban
                    : hangUps + " connections have ended after it had seen a challenge, as a cheater's would";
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

    /** Waits while the open ones could use up the limit, so that many connections at once give no more tries. */
    synchronized void openChallenge(int hangUpLimit) {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        try {
            while (openChallenges > 0 && (long) hangUps + openChallenges >= hangUpLimit) {
                if (deadline - System.nanoTime() <= 0) {
                    throw new PeerException(
                            name + " has as many challenges open as it has hang-ups left; try again later");
                }
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            throw PeerException.interrupted(e);
        }
        requireGood(hangUpLimit);
        openChallenges++;
        try {
            write(charged);
        } catch (StoreException e) {
            openChallenges--;
            throw e;
        }
    }

    synchronized void closeChallenge(boolean answered) {
        openChallenges--;
        notifyAll();
        if (answered) {
            write(charged);
        } else {
            hangUps = hangUps + 1;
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

    synchronized void lift() {
        ban = "";
        hangUps = 0;
        notifyAll();
        write(executions);
    }

    /** For an orderly end. */
    synchronized void release() {
        if (charged > executions) {
            write(executions);
        }
    }

    synchronized StoreStatus.Peer status() {
        return new StoreStatus.Peer(name, ban, hangUps, executions);
    }

    private synchronized void load() throws IOException {
        ByteBuffer fields = slot.read();
        hangUps = fields.getInt();
        executions = fields.getLong();
        charged = executions;
        ban = US_ASCII.decode(fields).toString().trim();
    }

    private byte[] toBytes(long count) {
        return ByteBuffer.allocate(BYTES)
                .putInt(hangUps + openChallenges)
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
