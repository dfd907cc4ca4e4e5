package io.garblekit.service.credentials;

import io.garblekit.Job;
import io.garblekit.PartyOptions;
import io.garblekit.Values;
import io.garblekit.channel.Network;
import io.garblekit.security.InvalidInputException;
import io.garblekit.service.Server;
import io.garblekit.store.PrivateFiles;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** One key server's half of the key, in one epoch. Never shown by {@link #toString}. */
public final class Share {
    /** The count of refreshes and, after the first, a random name. */
    static final String EPOCH = "\\d{1,9}(?:-[0-9a-f]{16})?";

    private final String epoch;
    private final byte[] bytes;

    Share(String epoch, byte[] bytes) {
        this.epoch = epoch;
        this.bytes = bytes;
    }

    /** Writes a new random share for its owner only. Never overwrites. */
    public static Share generate(Path file) {
        byte[] bytes = new byte[CredentialJob.BYTES];
        new SecureRandom().nextBytes(bytes);
        Share share = new Share("0", bytes);
        PrivateFiles.create(file, new ShareFile(share, Optional.empty()).toText());
        return share;
    }

    /** Refuses a file that is in the middle of a refresh. */
    public static Share read(Path file) {
        ShareFile contents = ShareFile.read(file);
        if (contents.pending().isPresent()) {
            throw new InvalidInputException("a refresh of " + file
                    + " was interrupted; run `garblekit credentials refresh` on both key servers again");
        }
        return contents.current();
    }

    public String epoch() {
        return epoch;
    }

    /** A key server of this share. The options must have a store. */
    public Server.Builder serverFor(Job job, String party, Network network, PartyOptions options) {
        return Server.builder(party, network, options.withEpoch(epoch))
                .serve(job, Values.of(CredentialJob.shareInputOf(CredentialJob.require(job), party), bytes));
    }

    /** Whoever has both shares has the key. */
    public byte[] exportSecret() {
        return bytes.clone();
    }

    @Override
    public String toString() {
        return "Share of epoch " + epoch;
    }

    /** The coins are a pad for the share, and then a name for the epoch. */
    Share refreshed(byte[] coins) {
        byte[] next = bytes.clone();
        for (int i = 0; i < next.length; i++) {
            next[i] ^= coins[i];
        }
        int count = Integer.parseInt(epoch.split("-", -1)[0]) + 1;
        return new Share(count + "-" + HexFormat.of().formatHex(coins, next.length, coins.length), next);
    }
}
