package io.garblekit.service.credentials;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.garblekit.Job;
import io.garblekit.annotation.Internal;
import io.garblekit.backend.Backend;
import io.garblekit.channel.Channel;
import io.garblekit.channel.Network;
import io.garblekit.channel.Step;
import io.garblekit.cointoss.BlumCoinToss;
import io.garblekit.memory.Arena;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.security.CheatingException;
import io.garblekit.security.PeerException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Both key servers add the same random pad to their shares, which leaves the key as it is. Neither drops its old share until the
 * other has said that it has stored its new one, so after a crash at any point the two files still hold a pair, and the next refresh
 * finds it.
 */
@Internal
public final class Refresh {
    static final Step EPOCHS = new Step("refresh/epochs", "the shares' epochs");
    static final Step STORED = new Step("refresh/stored", "the new share is stored");

    private static final int EPOCHS_BYTES = 64;
    private static final int NAME_BYTES = 8;
    private static final Pattern TWO_EPOCHS = Pattern.compile("(" + Share.EPOCH + ") (" + Share.EPOCH + ")?");

    private final Path file;
    private final Channel channel;
    private final String other;
    private final Toolkit toolkit = Toolkit.create(Backend.AUTO);

    private Refresh(Path file, Channel channel, String other) {
        this.file = file;
        this.channel = channel;
        this.other = other;
    }

    /**
     * Returns the new share. Both key servers call it, with their servers closed. {@code replaceStoreKey} destroys the store's
     * records, and the key under which a disk image would still show them.
     */
    public static Share run(Job job, String self, Path shareFile, Runnable replaceStoreKey, Network network) {
        String other = CredentialJob.otherKeyServer(CredentialJob.require(job), self);
        Share.FileContents own = Share.FileContents.read(shareFile);
        Channel channel = network.connect(self, other);
        try {
            Share fresh = new Refresh(shareFile, channel, other)
                    .run(own, self.equals(job.parties().get(0)), replaceStoreKey);
            channel.close();
            return fresh;
        } catch (RuntimeException e) {
            channel.abort("its refresh failed; see its own error");
            throw e;
        }
    }

    private Share run(Share.FileContents own, boolean leads, Runnable replaceStoreKey) {
        Share old = agreeOnShare(own);
        Share fresh = old.refreshed(toss(old, leads));
        new Share.FileContents(old, Optional.of(fresh)).replace(file);
        confirm(fresh);
        // The stored circuits hold the old share, so an intruder could still learn it from them.
        replaceStoreKey.run();
        new Share.FileContents(fresh, Optional.empty()).replace(file);
        return fresh;
    }

    /** A pending share counts once the other server has moved on to its epoch. */
    private Share agreeOnShare(Share.FileContents own) {
        String current = own.current().epoch();
        String text =
                exchange(EPOCHS, current + " " + own.pending().map(Share::epoch).orElse(""));
        Matcher theirs = TWO_EPOCHS.matcher(text);
        if (!theirs.matches()) {
            throw new PeerException(other + " names an impossible epoch");
        }
        if (current.equals(theirs.group(1)) || current.equals(theirs.group(2))) {
            return own.current();
        }
        return own.pending()
                .filter(pending -> pending.epoch().equals(theirs.group(1)))
                .orElseThrow(() -> new PeerException("this share is of epoch " + current + ", and " + other + "'s of "
                        + theirs.group(1) + "; restore backups of one epoch. Nothing was changed"));
    }

    private byte[] toss(Share old, boolean leads) {
        BlumCoinToss coins = new BlumCoinToss(toolkit);
        Domain domain = Domain.of("garblekit refresh").child(old.epoch());
        int bytes = CredentialJob.BYTES + NAME_BYTES;
        return leads ? coins.lead(channel, domain, bytes) : coins.follow(channel, domain, bytes);
    }

    private void confirm(Share fresh) {
        CheatingException.unless(
                exchange(STORED, fresh.epoch()).equals(fresh.epoch()), other + " has stored a share of another epoch");
    }

    private String exchange(Step step, String own) {
        try (Arena arena = toolkit.arena()) {
            channel.send(step, arena.take(EPOCHS_BYTES).put(0, own.getBytes(US_ASCII)));
            return new String(channel.receive(step, arena.take(EPOCHS_BYTES)).toArray(), US_ASCII).replace("\0", "");
        } catch (CheatingException e) {
            throw new PeerException(other + " is not refreshing; stop its key server first", e);
        }
    }
}
